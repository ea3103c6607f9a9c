// Matrices in a workspace from `tokens.kernels`
export { asMatrix, columnsOf, rowsOf, type Matrix, type SparseMatrix, type Workspace } from '@medvec/kernels';
// The same digits on every version of Node, which Math's own do not give
export { exp, log, pow } from '@medvec/kernels';
