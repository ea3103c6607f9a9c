import type { Candidate, NormaliserModel, PhraseEvidence, PhraseReading } from '@medvec/sdk';
import type { Reader, ReaderFinding, Wordings } from '@medvec/sdk';
import { distinct, longestPhrase, mergeAnswers } from '@medvec/sdk/text';

/** Enough candidates for a reader to choose among, such as the opposite of the best. */
const depth = 10;

/** The reader finds what each phrase says, the model ranks concepts for that, and the reader may choose among them. */
export async function codePhrases(
  phrases: readonly string[],
  k: number,
  { model, reader, wordings }: { model: Pick<NormaliserModel, 'rank'>; reader: Reader; wordings: Wordings },
): Promise<PhraseReading[]> {
  const whole: string[] = [];
  const divided = new Map<string, ReaderFinding[]>();
  for (const phrase of new Set(phrases)) {
    const findings = phrase.length > longestPhrase ? undefined : reader.read(phrase);
    if (!findings || isWhole(phrase, findings)) whole.push(phrase);
    else divided.set(phrase, findings);
  }
  const texts = [...divided].flatMap(([phrase, findings]) => [
    phrase,
    ...findings.flatMap((own) => wordingsIn(phrase, own)),
  ]);
  const direct = await rankAll(model, whole, k);
  const evidence = { ranked: await rankAll(model, [...new Set(texts)], Math.max(k, depth)), wordings };
  return phrases.map((phrase) => {
    const findings = divided.get(phrase);
    if (!findings) return { candidates: direct(phrase), negated: [] };
    const reading = reader.choose?.(phrase, findings, evidence) ?? bestOfEach(phrase, findings, evidence);
    return { ...reading, candidates: reading.candidates.slice(0, k) };
  });
}

function isWhole(phrase: string, [first, second]: ReaderFinding[]): boolean {
  return first?.start === 0 && first.end === phrase.length && !first.negated && !first.wordings && !second;
}

function wordingsIn(phrase: string, { start, end, wordings }: ReaderFinding): readonly string[] {
  return wordings?.length ? wordings : [phrase.slice(start, end)];
}

async function rankAll(model: Pick<NormaliserModel, 'rank'>, texts: string[], k: number) {
  const answers = texts.length > 0 ? await model.rank(texts, k) : [];
  const ranked = new Map(texts.map((text, index) => [text, answers[index]]));
  return (text: string): Candidate[] => ranked.get(text) ?? [];
}

/** What one finding affirms, another cannot deny. */
function bestOfEach(phrase: string, findings: ReaderFinding[], { ranked }: PhraseEvidence): PhraseReading {
  const answers = findings
    .map((finding) => {
      const [text] = wordingsIn(phrase, finding);
      return { text, candidates: ranked(text), isDenied: finding.negated };
    })
    .filter(({ candidates }) => candidates.length > 0);
  const affirmed = answers.filter(({ isDenied }) => !isDenied);
  const said = new Set(affirmed.map(({ candidates }) => candidates[0].concept));
  const negated = distinct(answers.map(({ candidates }) => candidates[0])).filter(
    ({ concept }) => !said.has(concept),
  );
  const isKept = ({ concept }: Candidate) => negated.every((other) => other.concept !== concept);
  return { ...mergeAnswers(affirmed, ranked(phrase).at(0), isKept), negated };
}
