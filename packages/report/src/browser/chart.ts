import { select } from 'd3-selection';
import { zoom, zoomIdentity, zoomTransform, type D3ZoomEvent, type ZoomTransform } from 'd3-zoom';
import { wholeMap, mostZoom, type Camera } from './view.js';
import { paint, type Point, type Scene } from './paint.js';

export interface ChartEvents {
  choose(concept: number | undefined): void;
  hover(concept: number | undefined, at: Point): void;
  move(camera: Camera): void;
}

/** How far from a concept, in pixels, a pointer may be. */
const reach = 12;
const keyStep = 60;

/** The canvas, and the ways to move about it with a pointer or the keyboard. */
export class Chart {
  private readonly behaviour = zoom<HTMLCanvasElement, unknown>().scaleExtent([1, mostZoom]);
  private readonly selection;
  private camera = wholeMap;
  private looking: ZoomTransform | undefined;
  private size = '';
  private isStale = false;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly scene: Scene,
    events: ChartEvents,
  ) {
    this.selection = select(canvas).call(this.behaviour);
    this.behaviour.on('zoom', ({ transform }: D3ZoomEvent<HTMLCanvasElement, unknown>) => {
      // Any other move is by `look`, which knows the camera already.
      if (transform !== this.looking) events.move((this.camera = this.cameraOf(transform)));
      this.redraw();
    });
    // The zoom is in pixels, so it must be worked out again for each size.
    new ResizeObserver(() => this.size !== sizeOf(canvas) && this.look(this.camera)).observe(canvas);
    matchMedia('(prefers-color-scheme: dark)').onchange = () => this.redraw();
    matchMedia('print').onchange = () => {
      this.look(this.camera);
      this.draw();
    };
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

  /** About the chosen concept if it is in view, so that it stays there. */
  zoomBy(factor: number): void {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const [x, y] = this.scene.chosen === undefined ? [NaN, NaN] : this.onScreen()(this.scene.chosen);
    const isInView = x >= 0 && x <= width && y >= 0 && y <= height;
    this.behaviour.scaleBy(this.selection, factor, isInView ? [x, y] : undefined);
  }

  showAll(): void {
    this.behaviour.transform(this.selection, zoomIdentity);
  }

  look(camera: Camera): void {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    this.camera = camera;
    this.size = sizeOf(this.canvas);
    this.looking = zoomIdentity
      .translate(width / 2, height / 2)
      .scale(camera.zoom)
      .translate(-along(width, camera.x), -along(height, camera.y));
    this.behaviour.transform(this.selection, this.looking);
  }

  private cameraOf(transform: ZoomTransform): Camera {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const [x, y] = transform.invert([width / 2, height / 2]);
    return { x: shareOf(width, x), y: shareOf(height, y), zoom: transform.k };
  }

  private redraw(): void {
    if (this.isStale) return;
    this.isStale = true;
    requestAnimationFrame(() => {
      this.isStale = false;
      this.draw();
    });
  }

  private draw(): void {
    const { canvas } = this;
    const { clientWidth: width, clientHeight: height } = canvas;
    canvas.width = width * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    const pen = canvas.getContext('2d')!;
    pen.scale(devicePixelRatio, devicePixelRatio);
    paint(pen, this.scene, { width, height, zoom: this.camera.zoom, place: this.onScreen() });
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

  private onScreen(): (concept: number) => Point {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const { positions } = this.scene.concepts;
    const transform = zoomTransform(this.canvas);
    return (concept) =>
      transform.apply([along(width, positions[2 * concept]), along(height, positions[2 * concept + 1])]);
  }
}

function sizeOf({ clientWidth, clientHeight }: HTMLElement): string {
  return `${clientWidth} ${clientHeight}`;
}

/** From a share of the map's side to pixels, before any zoom. */
function along(length: number, share: number): number {
  return reach + share * (length - 2 * reach);
}

function shareOf(length: number, pixels: number): number {
  return (pixels - reach) / (length - 2 * reach);
}
