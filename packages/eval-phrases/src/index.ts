import { accuracy } from './accuracy.js';
import { mentions } from './mentions.js';

export default [accuracy, mentions] as const;
