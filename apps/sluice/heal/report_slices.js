// Draws the frames that report_film.h describes, for the page that report_slices.c writes.
const ramp = rampOf(["#000004", "#420a68", "#932667", "#dd513a", "#fca50a", "#fcffa4"]);

const occupants = paletteOf(document.createElement("canvas"), (pen) => {
    film.colours.forEach((colour, code) => {
        pen.fillStyle = colour;
        pen.fillRect(code, 0, 1, 1);
    });
});

function draw(frame, codes) {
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
    showScale(0, top, layer.unit);
    element("clock").value = `day ${(frame.tick / film.ticksADay).toFixed(2)}, tick ${frame.tick}`;
}
