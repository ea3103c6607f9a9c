export * from '@medvec/sdk/kernels';
