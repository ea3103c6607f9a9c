export * from '@medvec/sdk/ontologies';
