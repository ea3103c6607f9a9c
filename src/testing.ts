export { startPlugin, type StartedPlugin, type StartOptions } from './testing/start-plugin.js';
