export * from './adagrad.js';
export * from './conjugate-gradient.js';
export * from './lbfgs.js';
export * from './logistic.js';
export * from './rows.js';
export * from './softmax.js';
export * from './softmax-regression.js';
export * from './top-k.js';
