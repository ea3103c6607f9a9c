export * from '@medvec/numerics';
