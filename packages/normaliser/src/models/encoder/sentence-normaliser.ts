import { asMatrix, rowsOf } from '@medvec/sdk/kernels';
import { plainForm } from '@medvec/sdk/unstable';
import { CalibratedNormaliser, type Scorer } from '../../learning/calibrated-normaliser.js';
import { machineTrainer } from '../../learning/fit-coefficients.js';
import type { KernelMachine, Search } from '../../learning/kernel-machine.js';
import { machinePrior, machineScorer } from '../../learning/machine-scorer.js';
import { textTableOf } from '../../learning/text-table.js';
import type { TrainingSet } from '../../learning/training-set.js';
import { learnRules } from '../../lexical/learn-rules.js';
import { Lexicon, type LexicalRules } from '../../lexical/lexicon.js';
import type { ModelServices } from '../../services.js';
import { learnProjection, projector, type Projection } from './projection.js';
import type { SentenceVectors } from './sentence-vectors.js';

interface Space {
  /** Absent where phrases are encoded as they were typed. */
  rules?: LexicalRules;
  projection?: Projection;
  /** A row for each of the machine's texts, once projected. */
  vectors: Float32Array;
}

interface State extends Space {
  machine: KernelMachine;
}

const shape = { kernel: { linear: 0, square: 0, cube: 1 }, neighbours: 200 };
const batchSize = 64;

/** The kernel classifier over the cosines of one open transformer. */
export class SentenceNormaliser extends CalibratedNormaliser<State> {
  protected readonly prior = machinePrior({ score: 6, nearest: 9, name: 1.5, density: 0, none: 7.5 });
  protected readonly leastSimilarity = 0.4;

  constructor(
    private readonly sentences: SentenceVectors,
    private readonly abbreviations: boolean,
    services: ModelServices,
  ) {
    super(services);
  }

  protected async prepare(whole: TrainingSet) {
    const { services, abbreviations } = this;
    const rules = await learnRules(
      { abbreviations, spelling: false, stopWords: false, stem: false },
      whole,
      services,
    );
    const table = await textTableOf(whole, textEncoder(rules), services);
    const { length } = table.texts;
    const encoded = await this.sentences.of(table.texts, services, { training: true });
    return async (training: TrainingSet) => {
      const links = [training.examples, training.names].map(table.linksOf);
      const projection = await learnProjection(
        asMatrix(encoded, length, encoded.length / length),
        links,
        services,
      );
      const space = { rules, projection, vectors: projection ? encoded.slice() : encoded };
      if (projection) projector(projection, services)(space.vectors);
      const train = await machineTrainer(
        training,
        table,
        shape,
        this.searchOf(space, length, shape.neighbours),
        services,
      );
      return { ...space, machine: await train(training) };
    };
  }

  protected scorer({ machine, ...space }: State): Scorer {
    const score = machineScorer(machine, this.searchOf(space, machine.texts.length, machine.neighbours));
    const textOf = textEncoder(space.rules);
    return (phrases) => score(phrases.map(textOf));
  }

  protected holdsPhrases({ machine }: State): boolean {
    return machine.examples.texts.length > 0;
  }

  private searchOf({ vectors, projection }: Space, texts: number, k: number): Search {
    const dimensions = vectors.length / texts;
    const project = projection && projector(projection, this.services);
    const workspace = this.services.lastingWorkspace(
      vectors.byteLength + 4 * (batchSize + 1) * (dimensions + texts),
    );
    const known = workspace.matrix(texts, dimensions, vectors);
    const asked = workspace.matrix(batchSize, dimensions);
    const products = workspace.float32(batchSize * texts);
    const [rows, cosines] = [workspace.uint32(texts), new Float32Array(texts)];
    return async (queries, use) => {
      for (let start = 0; start < queries.length; start += batchSize) {
        const batch = queries.slice(start, start + batchSize);
        const encoded = await this.sentences.of(batch, this.services);
        project?.(encoded);
        asked.data.set(encoded);
        const out = asMatrix(products, batch.length, texts);
        workspace.multiplySync(out, rowsOf(asked, 0, out.rows), known, { transposeB: true });
        for (const query of batch.keys()) {
          const all = rowsOf(out, query, query + 1).data;
          const count = workspace.selectLargest(rows, all, texts, k);
          for (let at = 0; at < count; at++) cosines[at] = all[rows[at]];
          use({ count, rows, cosines }, start + query);
        }
        await this.services.pause();
      }
    };
  }
}

function textEncoder(rules: LexicalRules | undefined): (phrase: string) => string {
  const lexicon = rules && new Lexicon(rules);
  return lexicon ? (phrase) => lexicon.words(phrase).join(' ') : plainForm;
}
