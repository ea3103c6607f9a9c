const unreached = Infinity;

/**
 * The cheapest way to move equal shares from some sources to `sinks` equal sinks, by successive shortest paths.
 *
 * `costs` has a row of `sinks` values for every possible source. So that amounts are whole, each of the m sources
 * supplies `sinks` units and each sink takes m. Prices are kept such that no cost is below its source's and sink's
 * together. Their total is then a lower bound, which rises to the answer, so a hopeless case is given up early.
 */
export class Transport {
  /** After `solve`, the units that went from source `i` to sink `j`, at `i * sinks + j`. */
  flow = new Int32Array();
  private sources: ArrayLike<number> = [];
  private sourcePrices = new Float64Array();
  private sourceDistances = new Float64Array();
  /** The sink through which the search reached each source. */
  private viaSink = new Int32Array();
  private readonly sinkPrices: Float64Array;
  private readonly sinkDistances: Float64Array;
  private readonly viaSource: Int32Array;
  private readonly demands: Int32Array;
  /** The sinks, with those that the search has settled at the end. */
  private readonly order: Int32Array;

  constructor(
    private readonly costs: Float64Array,
    private readonly sinks: number,
  ) {
    this.sinkPrices = new Float64Array(sinks);
    this.sinkDistances = new Float64Array(sinks);
    this.viaSource = new Int32Array(sinks);
    this.demands = new Int32Array(sinks);
    this.order = new Int32Array(sinks);
  }

  /** The mean cost of a unit from these rows of `costs`, or Infinity once it is known to exceed `limit`. */
  solve(sources: ArrayLike<number>, limit = Infinity): number {
    const { sinks, costs } = this;
    this.start(sources);
    if (this.lowerBound() > limit) return Infinity;

    this.flow.fill(0, 0, sources.length * sinks);
    this.demands.fill(sources.length);
    for (let source = 0; source < sources.length; source++) {
      for (let supply = sinks; supply > 0;) supply -= this.send(source, this.findPath(source), supply);
      if (this.lowerBound() > limit) return Infinity;
    }
    let total = 0;
    for (let i = 0; i < sources.length; i++) {
      for (let j = 0; j < sinks; j++) total += this.flow[i * sinks + j] * costs[sources[i] * sinks + j];
    }
    return total / (sources.length * sinks);
  }

  /** Prices each sink at its nearest source, and then each source as high as that allows. */
  private start(sources: ArrayLike<number>): void {
    const { sinks, costs, sinkPrices } = this;
    this.sources = sources;
    if (this.viaSink.length < sources.length) {
      this.flow = new Int32Array(sources.length * sinks);
      this.sourcePrices = new Float64Array(sources.length);
      this.sourceDistances = new Float64Array(sources.length);
      this.viaSink = new Int32Array(sources.length);
    }
    sinkPrices.fill(Infinity);
    for (let i = 0; i < sources.length; i++) {
      for (let j = 0, at = sources[i] * sinks; j < sinks; j++, at++) {
        if (costs[at] < sinkPrices[j]) sinkPrices[j] = costs[at];
      }
    }
    for (let i = 0; i < sources.length; i++) {
      let price = Infinity;
      for (let j = 0, at = sources[i] * sinks; j < sinks; j++, at++) {
        if (costs[at] - sinkPrices[j] < price) price = costs[at] - sinkPrices[j];
      }
      this.sourcePrices[i] = price;
    }
  }

  private lowerBound(): number {
    let [sourceSum, sinkSum] = [0, 0];
    for (let i = 0; i < this.sources.length; i++) sourceSum += this.sourcePrices[i];
    for (let j = 0; j < this.sinks; j++) sinkSum += this.sinkPrices[j];
    return sourceSum / this.sources.length + sinkSum / this.sinks;
  }

  /** Dijkstra's search for the nearest sink with room, over costs less prices. Units already sent may go back. */
  private findPath(origin: number): number {
    const { sinks, flow, order, sinkDistances, sourceDistances } = this;
    for (let j = 0; j < sinks; j++) order[j] = j;
    sinkDistances.fill(Infinity);
    sourceDistances.fill(unreached, 0, origin);
    this.reach(origin, 0, sinks);
    for (let open = sinks; ;) {
      let nearest = 0;
      for (let at = 1; at < open; at++)
        if (sinkDistances[order[at]] < sinkDistances[order[nearest]]) nearest = at;
      const sink = order[nearest];
      order[nearest] = order[--open];
      order[open] = sink;
      if (this.demands[sink] > 0) {
        this.reprice(origin, open, sinkDistances[sink]);
        return sink;
      }
      for (let i = 0; i < origin; i++) {
        if (flow[i * sinks + sink] === 0 || sourceDistances[i] !== unreached) continue;
        this.viaSink[i] = sink;
        this.reach(i, sinkDistances[sink], open);
      }
    }
  }

  private reach(source: number, distance: number, open: number): void {
    const { costs, order, sinkPrices, sinkDistances, viaSource } = this;
    const [row, base] = [this.sources[source] * this.sinks, distance - this.sourcePrices[source]];
    this.sourceDistances[source] = distance;
    for (let at = 0; at < open; at++) {
      const j = order[at];
      const through = base + costs[row + j] - sinkPrices[j];
      if (through < sinkDistances[j]) {
        sinkDistances[j] = through;
        viaSource[j] = source;
      }
    }
  }

  /** Makes every step of the path cost exactly its prices. */
  private reprice(origin: number, open: number, distance: number): void {
    const { order, sourceDistances } = this;
    for (let i = 0; i <= origin; i++) {
      if (sourceDistances[i] !== unreached) this.sourcePrices[i] += distance - sourceDistances[i];
    }
    for (let at = open; at < this.sinks; at++)
      this.sinkPrices[order[at]] -= distance - this.sinkDistances[order[at]];
  }

  /** Sends as many units as the path allows, and gives their number. */
  private send(origin: number, end: number, supply: number): number {
    const { sinks, flow, viaSource, viaSink } = this;
    let units = Math.min(supply, this.demands[end]);
    for (let i = viaSource[end]; i !== origin; i = viaSource[viaSink[i]]) {
      units = Math.min(units, flow[i * sinks + viaSink[i]]);
    }
    this.demands[end] -= units;
    for (let j = end; ;) {
      const i = viaSource[j];
      flow[i * sinks + j] += units;
      if (i === origin) return units;
      j = viaSink[i];
      flow[i * sinks + j] -= units;
    }
  }
}
