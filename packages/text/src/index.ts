export * from './canonical-words.js';
export * from './name-index.js';
export * from './phrases.js';
export * from './sentences.js';
export * from './stop-words.js';
export * from './tokens.js';
export * from './word-forms.js';
