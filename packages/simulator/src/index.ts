export { simulateClaims, type Simulation, type SimulationOptions } from './simulate-claims.js';
