import { select } from 'd3-selection';
import { zoom, zoomIdentity, zoomTransform } from 'd3-zoom';
import { paint, type Point, type Scene } from './paint.js';

export interface ChartEvents {
  choose(concept: number | undefined): void;
  hover(concept: number | undefined, at: Point): void;
}

/** How far from a concept, in pixels, a pointer may be. */
const reach = 12;
const keyStep = 60;

/** The canvas, and the ways to move about it with a pointer or the keyboard. */
export class Chart {
  private readonly behaviour = zoom<HTMLCanvasElement, unknown>().scaleExtent([1, 200]);
  private readonly selection;
  private isStale = false;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly scene: Scene,
    events: ChartEvents,
  ) {
    this.selection = select(canvas).call(this.behaviour.on('zoom', () => this.redraw()));
    new ResizeObserver(() => this.redraw()).observe(canvas);
    canvas.onclick = ({ offsetX, offsetY }) => events.choose(this.nearest([offsetX, offsetY], reach));
    canvas.onmousemove = ({ offsetX, offsetY }) =>
      events.hover(this.nearest([offsetX, offsetY], reach), [offsetX, offsetY]);
    canvas.onmouseleave = () => events.hover(undefined, [0, 0]);

    const keys: Record<string, (() => void) | undefined> = {
      ArrowLeft: () => this.pan(keyStep, 0),
      ArrowRight: () => this.pan(-keyStep, 0),
      ArrowUp: () => this.pan(0, keyStep),
      ArrowDown: () => this.pan(0, -keyStep),
      '+': () => this.zoomBy(2),
      '=': () => this.zoomBy(2),
      '-': () => this.zoomBy(0.5),
      '0': () => this.showAll(),
      Enter: () => events.choose(this.nearest([canvas.clientWidth / 2, canvas.clientHeight / 2], Infinity)),
      Escape: () => events.choose(undefined),
    };
    canvas.onkeydown = (event) => {
      const act = event.ctrlKey || event.metaKey || event.altKey ? undefined : keys[event.key];
      if (act) event.preventDefault();
      act?.();
    };
  }

  zoomBy(factor: number): void {
    this.behaviour.scaleBy(this.selection, factor);
  }

  showAll(): void {
    this.behaviour.transform(this.selection, zoomIdentity);
  }

  centreOn(concept: number): void {
    const closeUp = Math.max(1, Math.sqrt(this.scene.concepts.keys.length) / 10);
    this.behaviour.scaleTo(this.selection, Math.max(closeUp, zoomTransform(this.canvas).k));
    this.behaviour.translateTo(this.selection, ...this.unzoomed()(concept));
  }

  redraw(): void {
    if (this.isStale) return;
    this.isStale = true;
    requestAnimationFrame(() => {
      this.isStale = false;
      const { canvas } = this;
      const { clientWidth: width, clientHeight: height } = canvas;
      canvas.width = width * devicePixelRatio;
      canvas.height = height * devicePixelRatio;
      const pen = canvas.getContext('2d')!;
      pen.scale(devicePixelRatio, devicePixelRatio);
      paint(pen, this.scene, { width, height, zoom: zoomTransform(canvas).k, place: this.onScreen() });
    });
  }

  private pan(dx: number, dy: number): void {
    const { k } = zoomTransform(this.canvas);
    this.behaviour.translateBy(this.selection, dx / k, dy / k);
  }

  private nearest([x, y]: Point, within: number): number | undefined {
    const place = this.onScreen();
    let best: number | undefined;
    for (const concept of this.scene.concepts.keys.keys()) {
      const [itsX, itsY] = place(concept);
      const distance = Math.hypot(itsX - x, itsY - y);
      if (distance < within) [best, within] = [concept, distance];
    }
    return best;
  }

  private unzoomed(): (concept: number) => Point {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const { positions } = this.scene.concepts;
    const along = (length: number, share: number) => reach + share * (length - 2 * reach);
    return (concept) => [along(width, positions[2 * concept]), along(height, positions[2 * concept + 1])];
  }

  private onScreen(): (concept: number) => Point {
    const [transform, unzoomed] = [zoomTransform(this.canvas), this.unzoomed()];
    return (concept) => transform.apply(unzoomed(concept));
  }
}
