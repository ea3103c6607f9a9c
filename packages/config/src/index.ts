export * from './config-document.js';
export * from './json-schema.js';
export * from './registry.js';
export * from './resolve-options.js';
export * from './validate.js';
