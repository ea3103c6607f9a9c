export * from '@medvec/sdk/numerics';
