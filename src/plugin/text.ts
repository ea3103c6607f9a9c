export * from '@medvec/sdk/text';
