// Drawing a graph on a canvas.

/** In CSS pixels. */
const SMALLEST_LABEL = 7;
const SMALLEST_NODE = 4;

/** @param {import("./brush.js").Brush} brush @param {import("./film.js").Graph} graph */
export function drawGraph(brush, { nodes, edges }) {
  const { camera, context, ratio } = brush;
  const isReadable = camera.down >= SMALLEST_LABEL * ratio;
  brush.paper(brush.scene);

  brush.use("gray");
  context.lineWidth = ratio * (isReadable ? 1.2 : 0.6);
  for (const { ends, isOneWay } of edges) {
    const [x, y] = [camera.left(ends[0]), camera.top(ends[1])];
    const [tipX, tipY] = [camera.left(ends[2]), camera.top(ends[3])];
    context.beginPath();
    context.moveTo(x, y);
    context.lineTo(tipX, tipY);
    context.stroke();
    if (isOneWay) {
      const [back, size] = [Math.atan2(y - tipY, x - tipX), Math.max(camera.down / 2, 4 * ratio)];
      context.beginPath();
      context.moveTo(tipX, tipY);
      for (const angle of [back - 0.4, back + 0.4]) {
        context.lineTo(tipX + size * Math.cos(angle), tipY + size * Math.sin(angle));
      }
      context.fill();
    }
  }

  for (const node of nodes) {
    const [x, y] = [camera.left(node.x), camera.top(node.y)];
    const [width, height] = [(node.width + 1) * camera.across, 1.2 * camera.down].map((length) =>
      Math.max(length, SMALLEST_NODE * ratio),
    );
    brush.use(isReadable ? "wash" : "blue").beginPath();
    context.roundRect(x - width / 2, y - height / 2, width, height, height / 4);
    context.fill();
    if (isReadable) brush.use("plain").fillText(node.label, x, y, width);
  }
}
