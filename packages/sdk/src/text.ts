export * from '@medvec/text';
