export * from '@medvec/sdk/vectors';
