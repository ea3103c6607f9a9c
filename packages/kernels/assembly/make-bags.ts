// Turns sorted records of a patient, a bag and a concept into a block of bags, each with a concept only once.
//
// A thread's tally has 12 bytes for each concept: its mentions, its patients, and the last of those plus one.

/**
 * With room for `n` records at `out`, it writes the concepts there, the offsets from word `n` on and the bags'
 * patients, counted from 0, from word `2n + 1` on. Gives the number of bags. It has no branch to mispredict.
 */
export function makeBags(at: usize, end: usize, out: usize, tally: usize): u32 {
  const records = u32(end - at) / 12;
  const offsets = out + records * 4, patients = offsets + records * 4 + 4; // prettier-ignore
  let mentions: u32 = 0, bags: u32 = 0, patient = u32.MAX_VALUE; // prettier-ignore
  let lastBag = u64.MAX_VALUE, lastConcept: u32 = 0; // prettier-ignore
  for (; at < end; at += 12) {
    const bag = load<u64>(at), concept = load<u32>(at, 8); // prettier-ignore
    patient += u32(u32(bag) != u32(lastBag));
    store<u32>(offsets + bags * 4, mentions);
    store<u32>(patients + bags * 4, patient);
    bags += u32(bag != lastBag);
    const isNew = u32(((bag ^ lastBag) | (concept ^ lastConcept)) != 0);
    store<u32>(out + mentions * 4, concept);
    mentions += isNew;
    const own = tally + concept * 12;
    store<u32>(own, load<u32>(own) + isNew);
    store<u32>(own, load<u32>(own, 4) + u32(load<u32>(own, 8) != u32(bag) + 1), 4);
    store<u32>(own, u32(bag) + 1, 8);
    lastBag = bag;
    lastConcept = concept;
  }
  store<u32>(offsets + bags * 4, mentions);
  return bags;
}
