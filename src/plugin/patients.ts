export * from '@medvec/sdk/patients';
