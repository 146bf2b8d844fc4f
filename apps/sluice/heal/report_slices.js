// Draws the frames that report_film.h describes, for the page that report_slices.c writes.
"use strict";
const element = (id) => document.getElementById(id);
const film = JSON.parse(element("film").textContent);
const slider = element("time"), chooser = element("layer"), button = element("play");

// Canvases interpolate and parse colours, so they make the palettes: a pixel for each code.
function paletteOf(canvas, paint) {
    const pen = canvas.getContext("2d");
    paint(pen);
    return new Uint32Array(pen.getImageData(0, 0, canvas.width, 1).data.buffer);
}

const ramp = paletteOf(element("scale"), (pen) => {
    const stops = ["#000004", "#420a68", "#932667", "#dd513a", "#fca50a", "#fcffa4"];
    pen.fillStyle = pen.createLinearGradient(0, 0, pen.canvas.width, 0);
    stops.forEach((colour, i) => pen.fillStyle.addColorStop(i / (stops.length - 1), colour));
    pen.fillRect(0, 0, pen.canvas.width, 1);
});

const occupants = paletteOf(document.createElement("canvas"), (pen) => {
    film.colours.forEach((colour, code) => {
        pen.fillStyle = colour;
        pen.fillRect(code, 0, 1, 1);
    });
});

async function unpack(text) {
    const packed = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
    const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
    return new Uint8Array(await new Response(stream).arrayBuffer());
}

function paint(canvas, codes, colourOf) {
    const image = new ImageData(canvas.width, canvas.height);
    const pixels = new Uint32Array(image.data.buffer);
    pixels.forEach((_, i) => (pixels[i] = colourOf(codes[i])));
    canvas.getContext("2d").putImageData(image, 0, 0);
}

function showScale(layer, top) {
    [...element("marks").children].forEach((mark, i) => {
        const level = Number(((top * i) / 2).toPrecision(3));
        mark.textContent = i === 2 ? `${level} ${layer.unit}` : level;
    });
}

async function show() {
    const index = slider.valueAsNumber, frame = film.frames[index];
    frame.unpacked ??= unpack(frame.codes);
    const codes = await frame.unpacked;
    if (index !== slider.valueAsNumber) return;

    // Every frame is shown on the scale of the last, whose top is the greatest.
    const chosen = chooser.selectedIndex, layer = film.layers[chosen];
    const top = film.frames.at(-1).tops[chosen] || 1;
    const stretch = (frame.tops[chosen] / top / film.topCode) * (ramp.length - 1);
    let first = 0;
    document.querySelectorAll("canvas.field").forEach((field, view) => {
        const count = field.width * field.height;
        const codesOf = (number) => codes.subarray(first + number * count);
        paint(field, codesOf(chosen), (code) => ramp[Math.round(code * stretch)]);
        paint(document.querySelectorAll("canvas.cells")[view], codesOf(film.layers.length),
              (code) => occupants[code]);
        field.parentNode.querySelector("strong").textContent = chooser.value;
        first += (film.layers.length + 1) * count;
    });
    showScale(layer, top);
    element("clock").value = `day ${(frame.tick / film.ticksADay).toFixed(2)}, tick ${frame.tick}`;
}

let timer = 0;

function stop() {
    clearInterval(timer);
    timer = 0;
    button.textContent = "Play";
}

function advance() {
    slider.value = (slider.valueAsNumber + 1) % film.frames.length;
    if (slider.value === slider.max) stop();
    show();
}

button.onclick = () => {
    if (timer) return stop();
    timer = setInterval(advance, 200);
    button.textContent = "Pause";
};
slider.oninput = chooser.oninput = show;
show();
