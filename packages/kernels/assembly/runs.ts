// A lower triangle of pairs. Each row is a chain of runs, one for each batch that brought it new columns.

/** After these 16 bytes come its pairs' values (8 bytes each), then their columns, then their patients. */
@unmanaged
export class Run {
  link!: usize;
  length!: u32;
  /** The pairs that are in use, which come first. */
  kept!: u32;

  @inline static first(heads: usize, row: u32): Run {
    return changetype<Run>(load<u32>(heads + row * 4));
  }

  @inline get next(): Run {
    return changetype<Run>(this.link);
  }

  @inline get exists(): bool {
    return changetype<usize>(this) != 0;
  }

  @inline get values(): usize {
    return changetype<usize>(this) + 16;
  }

  @inline get columns(): usize {
    return this.values + this.length * 8;
  }

  @inline get patients(): usize {
    return this.columns + this.length * 4;
  }
}

function swap<Value>(a: usize, b: usize): void {
  const held = load<Value>(a);
  store<Value>(a, load<Value>(b));
  store<Value>(b, held);
}

export function swapPairs(values: usize, columns: usize, patients: usize, a: u32, b: u32): void {
  swap<u64>(values + a * 8, values + b * 8);
  swap<u32>(columns + a * 4, columns + b * 4);
  swap<u32>(patients + a * 4, patients + b * 4);
}

export function keepCommon(run: Run, minPatients: u32, countsPatients: bool): void {
  const values = run.values, columns = run.columns, patients = run.patients; // prettier-ignore
  let kept: u32 = 0;
  for (let i: u32 = 0, length = run.length; i < length; i++) {
    const own = load<u32>(patients + i * 4);
    if (own < minPatients) continue;
    if (countsPatients) store<f64>(values + i * 8, f64(own));
    if (kept < i) swapPairs(values, columns, patients, kept, i);
    kept++;
  }
  run.kept = kept;
}

/** Keeps the pairs that enough patients have. None is lost, so it may be done again with fewer. */
// prettier-ignore
export function keepPairsTask(
  task: u32, _scratch: usize, tasks: u32, rows: u32, heads: usize, minPatients: u32, countsPatients: bool,
): void {
  for (let row = task; row < rows; row += tasks)
    for (let run = Run.first(heads, row); run.exists; run = run.next) keepCommon(run, minPatients, countsPatients);
}
