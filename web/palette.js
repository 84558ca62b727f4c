/** Bodies take their colour from this list, by index. */
export const TINTS = [
  '#5b9dff',
  '#3ddbb8',
  '#a58bff',
  '#ff7a9c',
  '#ffc45e',
  '#56cff5',
  '#b4e061',
  '#ff9760',
  '#566180',
  '#2a334b',
  '#7583ab',
];

/** The first `hues` tints are bright and tell things apart. The rest have a role. */
export const Tint = {
  blue: 0,
  teal: 1,
  violet: 2,
  pink: 3,
  amber: 4,
  sky: 5,
  hues: 8,
  grey: 8,
  ground: 9,
  stone: 10,
};

/** The stage, and what is drawn over the bodies. No body has the colour of `points` or `normals`. */
export const Ink = {
  stage: '#0a0d14',
  label: '#e8ecf5',
  muted: '#96a1b8',
  shapes: '#b9c6e4',
  bounds: '#a58bff',
  partition: '#5d83c9',
  points: '#ffffff',
  normals: '#ff3355',
  highlight: '#ffc45e',
};
