export * from '@medvec/sdk/graphs';
