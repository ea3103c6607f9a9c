// Goes through the contexts of a row's mentions, some at a time. They are fetched together, in a loop with no branch
// to mispredict, so that their cache misses overlap.

import { Batch, PLACE } from './mentions';

const AT_ONCE: u32 = 64;

/** The places from `from` up to `to`, around a mention's own. */
@unmanaged
export class Context {
  from!: usize;
  to!: usize;
  own!: usize;
  /** While the notes are patients: how many others share a mention's count, where bags are balanced. */
  others!: u32;
}

export const CONTEXT: u32 = 16;

/** Lies at the start of a thread's scratch memory, and the list of contexts after it. */
@unmanaged
export class Contexts {
  batch!: Batch;
  /** The row's starts in the next piece, and in the piece after the last. */
  starts!: usize;
  startsEnd!: usize;
  mention!: u32;
  end!: u32;

  @inline static of(scratch: usize, batch: Batch, row: u32, firstPiece: u32, endPiece: u32): Contexts {
    const contexts = changetype<Contexts>(scratch);
    contexts.batch = batch;
    contexts.starts = batch.startsOf(firstPiece, row);
    contexts.startsEnd = batch.startsOf(endPiece, row);
    contexts.mention = contexts.end = 0;
    return contexts;
  }

  @inline get list(): usize {
    return changetype<usize>(this) + 64;
  }
}

/** Lists the next contexts, and gives the end of the list, or 0 if none is left. */
export function nextContexts(contexts: Contexts): usize {
  const batch = contexts.batch, list = contexts.list; // prettier-ignore
  let end = list;
  while (end < list + AT_ONCE * CONTEXT) {
    if (contexts.mention == contexts.end) {
      if (contexts.starts == contexts.startsEnd) break;
      contexts.mention = load<u32>(contexts.starts);
      contexts.end = load<u32>(contexts.starts, 4);
      contexts.starts += (batch.rows + 2) * 4;
    }
    const first = contexts.mention, last = (contexts.mention = min(contexts.end, first + AT_ONCE)); // prettier-ignore
    end = batch.window ? listWindows(batch, first, last, end) : listSets(batch, first, last, end);
  }
  if (!batch.window) fetchSets(list, end);
  return select<usize>(end, 0, end > list);
}

function listSets(batch: Batch, mention: u32, end: u32, out: usize): usize {
  const mentions = batch.mentions, reaches = batch.reaches; // prettier-ignore
  for (; mention < end; mention++, out += CONTEXT) {
    const context = changetype<Context>(out), own = load<u32>(mentions + mention * 4); // prettier-ignore
    context.from = own - u32(load<u16>(reaches + mention * 2)) * PLACE;
    context.to = context.own = own;
  }
  return out;
}

export function fetchSets(at: usize, end: usize): void {
  for (; at < end; at += CONTEXT) {
    const context = changetype<Context>(at);
    // An id has no highest bit. It is read only to fetch the far end of the context.
    context.others = load<u32>(context.from, 4) - 1 + (load<u32>(context.own) >> 31);
  }
}

function listWindows(batch: Batch, mention: u32, end: u32, out: usize): usize {
  const reach = batch.window * PLACE;
  for (; mention < end; mention++, out += CONTEXT) {
    const context = changetype<Context>(out), own = load<u32>(batch.mentions + mention * 4); // prettier-ignore
    const first = load<u32>(batch.reaches + mention * 8), last = load<u32>(batch.reaches + mention * 8, 4); // prettier-ignore
    context.from = own - min(own - first, reach);
    context.to = own + min(last - own, reach + PLACE);
    context.own = own;
    context.others = min((last - first) / PLACE - 1, 2 * batch.window) + (load<u32>(own) >> 31);
  }
  return out;
}
