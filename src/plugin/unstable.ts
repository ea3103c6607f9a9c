export * from '@medvec/sdk/unstable';
