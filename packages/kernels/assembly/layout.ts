// An epoch of UMAP's optimiser with the curve 1 / (1 + d²). A point is an x and a y, both f32. Row `r` has the links
// from `starts[r]` up to `starts[r + 1]`, the nearest first. For each epoch, `others` lists every row in a random order,
// and then three more: they take turns to repel, four at a time.

/** As strong as five repulsions for each link. */
const PUSH: f32 = 2.5;
const LONGEST_STEP: f32 = 5;

/** The sum of four forces along one axis. A point is not moved by itself, being at no distance. */
function total(pushes: v128, distances: v128): f32 {
  const forces = f32x4.pmin(
    f32x4.pmax(f32x4.mul(pushes, distances), f32x4.splat(-LONGEST_STEP)),
    f32x4.splat(LONGEST_STEP),
  );
  const halves = f32x4.add(forces, f32x4.shuffle(forces, forces, 2, 3, 0, 1));
  return f32x4.extract_lane(halves, 0) + f32x4.extract_lane(halves, 1);
}

function twoPoints(points: usize, rows: usize): v128 {
  return v128.load64_lane(points + load<u32>(rows, 4) * 8, v128.load64_zero(points + load<u32>(rows) * 8), 1);
}

// prettier-ignore
export function layoutTask(
  epoch: u32, _scratch: usize, epochs: u32, points: usize, rows: u32, starts: usize, links: usize, others: usize,
): void {
  const rate = f32(1 - f64(epoch) / f64(epochs));
  others += epoch * (rows + 3) * 4;
  let turn: u32 = 0;
  for (let row: u32 = 0; row < rows; row++) {
    const point = points + row * 8;
    const first = load<u32>(starts + row * 4);
    let x = load<f32>(point);
    let y = load<f32>(point, 4);
    // The pushes are all reckoned from where the point starts, so that no division waits for another.
    const startX = f32x4.splat(x);
    const startY = f32x4.splat(y);
    let pushX: f32 = 0;
    let pushY: f32 = 0;
    for (let rank: u32 = 0, count = load<u32>(starts + row * 4, 4) - first; rank < count; rank++) {
      // A further neighbour pulls less often: in two of every `rank + 2` epochs.
      if ((2 * (epoch + row)) % (rank + 2) > 1) continue;
      const near = points + load<u32>(links + (first + rank) * 4) * 8;
      const dx = load<f32>(near) - x;
      const dy = load<f32>(near, 4) - y;
      const pull = rate / (1 + dx * dx + dy * dy);
      x += pull * dx;
      y += pull * dy;
      store<f32>(near, load<f32>(near) - pull * dx);
      store<f32>(near, load<f32>(near, 4) - pull * dy, 4);

      const a = twoPoints(points, others + turn * 4);
      const b = twoPoints(points, others + turn * 4 + 8);
      turn = select<u32>(0, turn + 4, turn + 4 >= rows);
      const awayX = f32x4.sub(startX, f32x4.shuffle(a, b, 0, 2, 4, 6));
      const awayY = f32x4.sub(startY, f32x4.shuffle(a, b, 1, 3, 5, 7));
      const squared = f32x4.add(f32x4.mul(awayX, awayX), f32x4.mul(awayY, awayY));
      const spread = f32x4.mul(f32x4.add(squared, f32x4.splat(0.001)), f32x4.add(squared, f32x4.splat(1)));
      const pushes = f32x4.div(f32x4.splat(PUSH), spread);
      pushX += total(pushes, awayX);
      pushY += total(pushes, awayY);
    }
    store<f32>(point, x + rate * pushX);
    store<f32>(point, y + rate * pushY, 4);
  }
}
