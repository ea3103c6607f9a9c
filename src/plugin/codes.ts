export * from '@medvec/sdk/codes';
