export * from '@medvec/sdk';
