export { startPlugin, type StartedPlugin, type StartOptions } from './testing/start-plugin.js';
export { checkPlugin } from './testing/check-plugin.js';
