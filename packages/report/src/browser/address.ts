import { formatView, parseView, type View } from './view.js';

/** Marks an entry of the history that this page wrote, and says which code list it belongs to. */
type Mark = { codeList?: string } | null;

/** Browsers ignore a page that rewrites its address at every step of a drag. */
const restInMilliseconds = 150;

interface Page {
  show(view: View): void;
  /** Scrolls to what a link asks for. */
  reveal(view: View): void;
}

/**
 * Keeps the view in the address, so that Back returns to the last one and a link can be passed on. Back does not undo
 * a tick, because all the views of one code list share its ticks. It does undo the start of a new list.
 */
export class Address {
  view = parseView(location.hash);
  private codeList = (history.state as Mark)?.codeList ?? newId();
  private readonly ticksOf = new Map<string, string[]>();
  private timer: number | undefined;

  constructor(private readonly page: Page) {
    onpopstate = ({ state }) => {
      const linked = parseView(location.hash);
      const known = (state as Mark)?.codeList;
      this.ticksOf.set(this.codeList, this.view.ticked);
      // A link that has no list leaves the reader's alone.
      this.codeList = known ?? (linked.ticked.length > 0 ? newId() : this.codeList);
      this.view = { ...linked, ticked: this.ticksOf.get(this.codeList) ?? linked.ticked };
      this.save();
      page.show(this.view);
      if (!known) page.reveal(this.view);
    };
    for (const link of document.querySelectorAll<HTMLAnchorElement>('a[href^="#"]')) {
      link.onclick = (event) => {
        event.preventDefault();
        this.go({ section: link.hash.slice(1) });
        page.reveal({ ...this.view, concept: '' });
      };
    }
  }

  open(): void {
    this.page.show(this.view);
    // On a return to the page, the browser knows better where the reader was.
    if (!(history.state as Mark)?.codeList) this.page.reveal(this.view);
    history.replaceState(this.mark, '');
  }

  /** A step that Back undoes. With `ticked`, it starts a new code list. */
  go(change: Partial<View>): void {
    this.save();
    const last = formatView(this.view);
    if (change.ticked) {
      this.ticksOf.set(this.codeList, this.view.ticked);
      this.codeList = newId();
    }
    this.view = { ...this.view, section: 'map', ...change };
    if (formatView(this.view) !== last) history.pushState(this.mark, '', formatView(this.view));
    this.page.show(this.view);
  }

  /** A change that is on the screen already, and is no step of its own. */
  amend(change: Partial<View>): void {
    this.view = { ...this.view, section: 'map', ...change };
    clearTimeout(this.timer);
    if (change.camera) this.timer = window.setTimeout(() => this.save(), restInMilliseconds);
    else this.save();
  }

  private get mark(): Mark {
    return { codeList: this.codeList };
  }

  private save(): void {
    clearTimeout(this.timer);
    history.replaceState(this.mark, '', formatView(this.view));
  }
}

/** The history outlasts a reload, so a counter would not do. */
function newId(): string {
  return crypto.getRandomValues(new Uint32Array(2)).join('-');
}
