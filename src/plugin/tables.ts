export * from '@medvec/sdk/tables';
