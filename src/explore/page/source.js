// The program's text, and its errors if it has any.

import { lineOf, program } from "#data";
import { html } from "#dom";
import { listing, scroller } from "#listing";
import { contains, select, selection, smallestAround } from "#selection";

/** @import { Piece, Span, View } from "#model" */

/**
 * The smallest piece of abstract syntax around a span.
 * @param {Span} span
 * @param {boolean} [strictly] Whether it must be larger than the span.
 */
export function syntaxAround(span, strictly = false) {
  const nodes = program.functions.filter((f) => contains(f.span, span)).flatMap((f) => f.syntax);
  const larger = nodes.filter((node) => !(strictly && node.span && contains(span, node.span)));
  return smallestAround(larger, span) ?? span;
}

/**
 * @param {() => Span | undefined} current The function on show. The rest of the text is dimmed.
 * @returns {View}
 */
export function sourceView(current) {
  const tokens = program.lines.flatMap((line) => line.pieces.filter(isToken));
  const digits = String(program.lines.length).length;
  let cursor = -1;

  /** @param {number} position */
  function choose(position) {
    if (!tokens[position]) return;
    cursor = position;
    reveal(lineOf(tokens[cursor].span));
    select({ span: syntaxAround(tokens[cursor].span), origin: element, fromSource: true });
  }

  /** @param {Piece} piece */
  function drawPiece(piece) {
    const { span } = selection;
    const click = isToken(piece) ? () => choose(tokens.indexOf(piece)) : undefined;
    const drawing = html("span", { class: piece.kind, click }, [piece.text]);
    drawing.classList.toggle("cursor", piece === tokens[cursor]);
    drawing.classList.toggle(
      "selected",
      !!span && piece.span[0] < span[1] && span[0] < piece.span[1],
    );
    return drawing;
  }

  /** @param {number} line */
  function drawLine(line) {
    const span = current();
    const outside = span && (line < lineOf(span) || line > lineOf([span[1] - 1, span[1]]));
    const number = html("span", { class: "gutter" }, [String(line + 1).padStart(digits)]);
    const pieces = program.lines[line].pieces.map(drawPiece);
    return html("div", { class: outside ? "row outside" : "row" }, [number, ...pieces]);
  }

  const { element, paint, reveal } = scroller(program.lines.length, drawLine);
  element.classList.add("source");
  element.addEventListener("keydown", (event) => {
    const line = tokens[cursor] ? lineOf(tokens[cursor].span) : -1;
    /** @type {(line: number) => number} */
    const firstFrom = (line) => tokens.findIndex((token) => lineOf(token.span) >= line);
    const above = tokens[firstFrom(line) - 1];
    const target = {
      ArrowRight: cursor + 1,
      ArrowLeft: cursor - 1,
      ArrowDown: firstFrom(line + 1),
      ArrowUp: above ? firstFrom(lineOf(above.span)) : 0,
    }[event.key];
    if (target === undefined) return;
    event.preventDefault();
    choose(target);
  });

  function update() {
    const span = selection.span ?? current();
    if (span && selection.origin !== element) {
      cursor = tokens.findIndex((token) => token.span[1] > span[0]);
      reveal(lineOf(span));
    }
    paint();
    if (selection.origin === element) return;
    const start = element.querySelector(".selected");
    const left = start instanceof HTMLElement ? start.offsetLeft : 0;
    element.scrollLeft = left > element.clientWidth - 100 ? left - element.clientWidth / 2 : 0;
  }
  return { element, update };
}

/** @param {Piece} piece */
function isToken({ kind }) {
  return kind !== "space" && kind !== "comment";
}

/** @returns {View} */
export function errorsView() {
  return listing(program.errors, ({ text }) =>
    html("div", { class: text.startsWith("error") ? "error" : undefined }, [text]),
  );
}
