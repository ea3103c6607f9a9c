import { byId } from './dom.js';
import { formatView, parseView, type View } from './view.js';

/** Marks the entries of the history that this page wrote. */
const ours = 'medvec';

/** Browsers ignore a page that rewrites its address at every step of a drag. */
const restInMilliseconds = 150;

/** Keeps the view in the address, so that Back returns to the last one and a link can be passed on. */
export class Address {
  view = parseView(location.hash);
  private timer: number | undefined;

  constructor(private readonly show: (view: View) => void) {
    onpopstate = ({ state }) => {
      clearTimeout(this.timer);
      const [last, next] = [this.view, parseView(location.hash)];
      // Back does not undo a tick, and a pasted link adds its own.
      this.view = { ...next, ticked: [...new Set([...last.ticked, ...(state === ours ? [] : next.ticked)])] };
      this.save();
      show(this.view);
      if (state !== ours) this.reveal();
    };
    for (const link of document.querySelectorAll<HTMLAnchorElement>('a[href^="#"]')) {
      link.onclick = (event) => {
        event.preventDefault();
        this.go({ section: link.hash.slice(1) });
        this.reveal();
      };
    }
  }

  open(): void {
    this.show(this.view);
    // On a return to the page, the browser knows better where the reader was.
    if (history.state !== ours) this.reveal();
  }

  /** A step that Back undoes. */
  go(change: Partial<View>): void {
    this.save();
    const last = formatView(this.view);
    this.view = { ...this.view, section: 'map', ...change };
    if (formatView(this.view) !== last) history.pushState(ours, '', formatView(this.view));
    this.show(this.view);
  }

  /** A change that is on the screen already, and is no step of its own. */
  amend(change: Partial<View>): void {
    this.view = { ...this.view, section: 'map', ...change };
    clearTimeout(this.timer);
    if (change.camera) this.timer = window.setTimeout(() => this.save(), restInMilliseconds);
    else this.save();
  }

  private save(): void {
    clearTimeout(this.timer);
    history.replaceState(ours, '', formatView(this.view));
  }

  private reveal(): void {
    const section = byId(this.view.section) as HTMLElement | null;
    if (!section) return;
    section.tabIndex = -1;
    section.focus({ preventScroll: true });
    section.scrollIntoView();
  }
}
