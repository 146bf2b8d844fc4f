// Draws the frames that report_film.h describes, for the page that report_player.c writes.
const layers = [
    {stops: ["#0b1f3f", "#1b5088", "#2a8ab0", "#6cc5b4", "#e9f5c4"], bottom: 0, ink: "#fff"},
    {stops: ["#35338f", "#8f9bd8", "#f7f7f4", "#f0b25a", "#9a4d06"], bottom: -1, ink: "#222"},
];
const wallColour = "#8a919c", wallWidth = 10;
const canvases = document.querySelectorAll("canvas.scene"), whole = element("whole");
if (whole) whole.oninput = show;

const unpackAs = async (Type, text) => text && new Type((await unpack(text)).buffer);

// From here on the pen draws in the flow's own lengths, with y up.
function penOf(canvas, {across, up}) {
    const pen = canvas.getContext("2d");
    pen.setTransform(canvas.width / across.side, 0, 0, -canvas.height / up.side, 0, canvas.height);
    pen.imageSmoothingEnabled = true;
    return pen;
}

// They are stretched to fill the box, which moves none by as much as half a step.
function drawSamples(pen, {across, up}, codes, colourOf) {
    const samples = new OffscreenCanvas(across.count, up.count);
    paint(samples, codes, colourOf);
    pen.drawImage(samples, 0, 0, across.side, up.side);
}

// The wall lies where the interpolated distance changes its sign.
async function solidOf(view, {width, height}) {
    const solid = new OffscreenCanvas(width, height), pen = penOf(solid, view);
    const distances = await unpackAs(Int8Array, view.wall);
    if (distances) {
        drawSamples(pen, view, distances, (code) => (127 - code) << 24);
        const image = pen.getImageData(0, 0, width, height), bytes = image.data;
        for (let i = 3; i < bytes.length; i += 4) bytes[i] = 128 + 48 * (bytes[i] - 127);
        pen.putImageData(image, 0, 0);
    }
    pen.resetTransform();
    for (const end of [0, 1]) {
        if (view.up.hasWalls) pen.fillRect(0, end * height - wallWidth, width, 2 * wallWidth);
        if (view.across.hasWalls) pen.fillRect(end * width - wallWidth, 0, 2 * wallWidth, height);
    }
    pen.globalCompositeOperation = "source-in";
    pen.fillStyle = wallColour;
    pen.fillRect(0, 0, width, height);
    return solid;
}

// Returns how many codes the arrows take.
function drawArrows(pen, {across, up, step, arrowStep}, codes, ink, pixel) {
    const path = new Path2D(), reach = (0.55 * arrowStep * step) / film.topLevel;
    let used = 0;
    for (let row = up.firstArrow; row < up.count; row += arrowStep)
        for (let column = across.firstArrow; column < across.count; column += arrowStep) {
            const u = reach * codes[used++], v = reach * codes[used++], length = Math.hypot(u, v);
            if (length < 2 * pixel) continue;
            const x = across.first + column * step + u, y = up.first + row * step + v;
            const head = Math.min(0.8, (9 * pixel) / length);
            path.moveTo(x - 2 * u, y - 2 * v);
            path.lineTo(x, y);
            path.moveTo(x - head * (u - v / 2), y - head * (v + u / 2));
            path.lineTo(x, y);
            path.lineTo(x - head * (u + v / 2), y - head * (v - u / 2));
        }
    pen.lineCap = pen.lineJoin = "round";
    for (const [colour, width] of [[ink === "#fff" ? "#0b1f3f80" : "#fff8", 4.5], [ink, 2]]) {
        Object.assign(pen, {strokeStyle: colour, lineWidth: width * pixel});
        pen.stroke(path);
    }
    return used;
}

function periodsOf({across, up}) {
    const shifts = ({hasWalls, side}) => (hasWalls ? [0] : [-side, 0, side]);
    return shifts(across).flatMap((x) => shifts(up).map((y) => [x, y]));
}

function joinPieces(ends) {
    const points = new Int32Array(ends.buffer), starts = new Map(), loops = new Path2D();
    for (let i = 0; i < points.length; i += 2)
        starts.set(points[i], [...(starts.get(points[i]) ?? []), i]);
    for (const [, pieces] of starts)
        for (let i = pieces.pop(); i !== undefined; i = pieces.pop()) {
            loops.moveTo(ends[2 * i], ends[2 * i + 1]);
            for (; i !== undefined; i = starts.get(points[i + 1])?.pop())
                loops.lineTo(ends[2 * i + 2], ends[2 * i + 3]);
        }
    return loops;
}

function drawOutlines(pen, view, ends, pixel) {
    const loops = joinPieces(ends), all = new Path2D(), unit = film.placeUnit;
    for (const [x, y] of periodsOf(view))
        all.addPath(loops, new DOMMatrix([unit, 0, 0, unit, x, y]));
    Object.assign(pen, {fillStyle: "#e0393e70", strokeStyle: "#c4161c", lineWidth: 4 * pixel});
    pen.fill(all, "evenodd");
    pen.stroke(all);
}

// Shades each vertex, from a light at the viewer's upper left. `points` are (x, y, nearness).
function shadesOf(points, triangles) {
    const normals = points.map(() => [0, 0, 0]);
    for (let i = 0; i < triangles.length; i += 3) {
        const corners = triangles.subarray(i, i + 3);
        const [a, b, c] = [...corners].map((k) => points[k]);
        for (let axis = 0; axis < 3; axis++) {
            const p = (axis + 1) % 3, q = (axis + 2) % 3;
            const part = (b[p] - a[p]) * (c[q] - a[q]) - (b[q] - a[q]) * (c[p] - a[p]);
            for (const corner of corners) normals[corner][axis] += part;
        }
    }
    const front = points.reduce((best, point, i) => (point[2] > points[best][2] ? i : best), 0);
    const outward = Math.sign(normals[front][2]);
    return normals.map(([x, y, z]) =>
        0.5 + (outward * (-0.2 * x + 0.25 * y + 0.38 * z)) / Math.hypot(x, y, z));
}

// Keeps the nearest surface of each pixel, with its shade interpolated.
function rasterise([a, b, c], [shadeA, shadeB, shadeC], {width, height, data}, nearest) {
    const area = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
    const span = (axis, end) => [Math.max(Math.ceil(Math.min(a[axis], b[axis], c[axis])), 0),
                                 Math.min(Math.max(a[axis], b[axis], c[axis]), end - 1)];
    const [left, right] = span(0, width), [bottom, top] = span(1, height);
    for (let y = bottom; y <= top; y++)
        for (let x = left; x <= right; x++) {
            const s = ((x - a[0]) * (c[1] - a[1]) - (y - a[1]) * (c[0] - a[0])) / area;
            const t = ((b[0] - a[0]) * (y - a[1]) - (b[1] - a[1]) * (x - a[0])) / area;
            const r = 1 - s - t;
            const at = (height - 1 - y) * width + x, nearness = r * a[2] + s * b[2] + t * c[2];
            if (!(Math.min(r, s, t) > -1e-9 && nearness > nearest[at])) continue;
            nearest[at] = nearness;
            const shade = r * shadeA + s * shadeB + t * shadeC, gloss = 70 * shade ** 24;
            data[4 * at] = 240 * shade * shade + 20;
            data[4 * at + 1] = data[4 * at + 2] = 50 * shade * shade + gloss;
            data[4 * at + 3] = 255;
        }
}

function wholeCellsOf(view, {width, height}, places, triangles) {
    const image = new ImageData(width, height);
    const zoom = [width / view.across.side, height / view.up.side];
    const nearest = new Float32Array(width * height).fill(-Infinity);
    const towards = view.depth.axis === 1 ? -1 : 1; // so that the axes are right-handed
    for (let first = 0; first < places.length; first += 3 * film.cellVertices) {
        const points = Array.from({length: film.cellVertices}, (_, i) => {
            const along = ({axis}) => film.placeUnit * places[first + 3 * i + axis];
            return [along(view.across), along(view.up), towards * along(view.depth)];
        });
        const shades = shadesOf(points, triangles);
        for (const [x, y] of periodsOf(view)) {
            const moved = points.map((p) => [(p[0] + x) * zoom[0], (p[1] + y) * zoom[1], p[2]]);
            if (!moved.some((p) => p[0] > 0 && p[0] < width && p[1] > 0 && p[1] < height)) continue;
            for (let i = 0; i < triangles.length; i += 3) {
                const corners = [triangles[i], triangles[i + 1], triangles[i + 2]];
                const pick = (list) => corners.map((k) => list[k]);
                rasterise(pick(moved), pick(shades), image, nearest);
            }
        }
    }
    const cells = new OffscreenCanvas(width, height);
    cells.getContext("2d").putImageData(image, 0, 0);
    return cells;
}

const scenery = Promise.all([unpackAs(Int32Array, film.triangles),
                             ...film.views.map((view, i) => solidOf(view, canvases[i]))]);

async function draw(frame, bytes) {
    const [triangles, ...solids] = await scenery;
    const [vertices, ...outlines] = await Promise.all(
        [frame.vertices, ...frame.outlines].map((text) => unpackAs(Int16Array, text)));
    if (frame !== film.frames[slider.valueAsNumber]) return;

    const chosen = chooser.selectedIndex, {stops, bottom, ink} = layers[chosen];
    const ramp = rampOf(stops);
    // One scale serves most frames. The few that exceed it, as a start may, have their own.
    const tops = Float64Array.from(film.frames, (each) => each.tops[chosen]).sort();
    const top = Math.max(tops[Math.floor(0.75 * tops.length)], frame.tops[chosen]) || 1;
    const colourOf = (code) => {
        const share = ((code / film.topLevel) * frame.tops[chosen]) / top;
        return ramp[Math.round(((share - bottom) / (1 - bottom)) * (ramp.length - 1))];
    };
    let codes = new Int8Array(bytes.buffer);
    film.views.forEach((view, i) => {
        const canvas = canvases[i], pen = penOf(canvas, view), pixel = view.up.side / canvas.height;
        const count = view.across.count * view.up.count;
        pen.clearRect(0, 0, view.across.side, view.up.side);
        drawSamples(pen, view, codes.subarray(chosen * count), colourOf);
        codes = codes.subarray(layers.length * count);
        codes = codes.subarray(drawArrows(pen, view, codes, ink, pixel));
        if (outlines[i] && !whole?.checked) drawOutlines(pen, view, outlines[i], pixel);
        pen.resetTransform();
        pen.drawImage(solids[i], 0, 0);
        if (whole?.checked) pen.drawImage(wholeCellsOf(view, canvas, vertices, triangles), 0, 0);
    });
    showScale(bottom * top, top, film.units[chosen]);
    element("clock").value = `time ${Number(frame.time.toPrecision(4))} ${film.timeUnit}`;
}
