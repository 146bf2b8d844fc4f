// Plays the film of a page that player.c writes, by calling the page's own draw().
"use strict";
const element = (id) => document.getElementById(id);
const film = JSON.parse(element("film").textContent);
const slider = element("time"), chooser = element("layer"), button = element("play");

// Canvases interpolate and parse colours, so they make the palettes: a pixel for each code.
function paletteOf(canvas, paint) {
    const pen = canvas.getContext("2d", {willReadFrequently: true});
    paint(pen);
    return new Uint32Array(pen.getImageData(0, 0, canvas.width, 1).data.buffer);
}

// Shows these colours on the scale, too.
function rampOf(stops) {
    return paletteOf(element("scale"), (pen) => {
        pen.fillStyle = pen.createLinearGradient(0, 0, pen.canvas.width, 0);
        stops.forEach((colour, i) => pen.fillStyle.addColorStop(i / (stops.length - 1), colour));
        pen.fillRect(0, 0, pen.canvas.width, 1);
    });
}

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

function showScale(bottom, top, unit) {
    [...element("marks").children].forEach((mark, i) => {
        const level = Number((bottom + ((top - bottom) * i) / 2).toPrecision(3));
        mark.textContent = i === 2 ? `${level} ${unit}` : level;
    });
}

async function show() {
    const index = slider.valueAsNumber, frame = film.frames[index];
    frame.unpacked ??= unpack(frame.codes);
    const codes = await frame.unpacked;
    if (index === slider.valueAsNumber) await draw(frame, codes);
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
