// Tiled maps for the recipe's test, and their outlines, worked out without the library.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { times } from '../support/vector.mjs';

const [FLIP_X, FLIP_Y, FLIP_DIAGONAL] = [2 ** 31, 2 ** 30, 2 ** 29];
const ELLIPSE_SIDES = 256;

const points = (...flat) => times(flat.length / 2, (i) => ({ x: flat[2 * i], y: flat[2 * i + 1] }));
const object = (x, y, more) => ({ x, y, width: 0, height: 0, rotation: 0, type: '', ...more });
const drawn = (id, ...objects) => ({ id, objectgroup: { objects } });

/** One of each thing that Tiled can export: oblong tiles, flips, Base64, chunks, groups with offsets and turned objects. */
export function smallMap() {
  const tiles = [
    drawn(1, object(0, 24, { polygon: points(0, 0, 32, -24, 32, 0) })),
    drawn(2, object(0, 12, { width: 32, height: 12 }), object(3, 3, { point: true })),
    drawn(3, object(4, 14, { width: 24, height: 20, ellipse: true })),
    drawn(4, object(0, 0, { polygon: points(0, 24, 0, 16, 12, 20, 20, 20, 32, 16, 32, 24) })),
    { id: 5, properties: [{ name: 'collides', type: 'bool', value: false }] },
    { id: 6, type: 'platform' },
    drawn(7, object(0, 2, { class: 'platform', polyline: points(0, 0, 32, 0) })),
  ];
  const legend = { ' ': 0, '#': 1, '/': 2, '\\': 2 + FLIP_X, _: 3, o: 4, u: 5, '*': 6, '=': 7, '-': 8 };
  Object.assign(legend, { '^': 3 + FLIP_Y, '|': 3 + FLIP_DIAGONAL });
  const rows = [
    '#                      #',
    '#   ==      --    ^^   #',
    '#                      #',
    '#                      #',
    '#        /#\\           #',
    '# * _ o /###\\  uu  |   #',
    '########################',
  ];
  const data = rows.flatMap((row) => [...row].map((sign) => legend[sign]));
  const base64 = Buffer.from(Uint32Array.from(data).buffer).toString('base64');
  const chunks = [-8, -4].map((x) => ({ x, y: 6, width: 4, height: 1, data: [1, 1, 1, 1] }));
  const objects = [
    object(800, 140, { width: 200, height: 20, rotation: -10 }),
    object(1000, 110, { polygon: points(0, 0, 60, 10, 120, -10, 200, 0, 200, 60, 0, 60, 0, 0) }),
    object(1200, 110, { polyline: points(0, 0, 50, 5, 100, -5, 100, -100) }),
    object(1060, 120, { width: 80, height: 30, rotation: 5, ellipse: true }),
    object(900, 60, { width: 32, height: 24, gid: 1 }),
    object(1120, 10, { width: 60, height: 8, type: 'platform' }),
    object(1000, 0, { width: 60, height: 20, text: { text: 'a sign' } }),
  ];
  const inGroup = [
    { type: 'objectgroup', name: 'things', offsetx: 4, objects },
    { type: 'imagelayer', name: 'sky' },
  ];
  const layers = [
    { type: 'tilelayer', name: 'decor', x: 0, y: 0, width: 1, height: 1, offsetx: 64, data: [1] },
    { type: 'tilelayer', name: 'Ground', x: 0, y: 0, width: 24, height: 7, encoding: 'base64', data: base64 },
    { type: 'group', name: 'endless', layers: [{ type: 'tilelayer', name: 'Ground', chunks }] },
    { type: 'group', name: 'Collision', offsetx: -20, offsety: 6, layers: inGroup },
  ];
  return { tilewidth: 32, tileheight: 24, tilesets: [{ firstgid: 1, tiles }], layers };
}

/** By name, the maps in the `tiled` folder of FLATCOLLIDE_LEVELS. */
export function folderMaps() {
  const folder = join(process.env.FLATCOLLIDE_LEVELS ?? '', 'tiled');
  const files = process.env.FLATCOLLIDE_LEVELS && existsSync(folder) ? readdirSync(folder) : [];
  const read = (file) => [file, JSON.parse(readFileSync(join(folder, file), 'utf8'))];
  return Object.fromEntries(files.filter((file) => /\.(json|tmj)$/.test(file)).map(read));
}

const isPlatform = (thing) => thing.type === 'platform' || thing.class === 'platform';

function outlineOf(thing) {
  const { width, height, polygon, polyline } = thing;
  if (thing.point || thing.text) return [];
  const angles = times(ELLIPSE_SIDES, (i) => (2 * Math.PI * i) / ELLIPSE_SIDES);
  const shares = thing.ellipse
    ? angles.map((angle) => [(1 + Math.cos(angle)) / 2, (1 + Math.sin(angle)) / 2])
    : times(4, (i) => [Number(i === 1 || i === 2), (i >> 1) - (thing.gid ? 1 : 0)]);
  const own = (polygon ?? polyline)?.map(({ x, y }) => [x, y]) ?? shares.map(([u, v]) => [u * width, v * height]);
  const [cosine, sine] = [Math.cos, Math.sin].map((f) => f((thing.rotation * Math.PI) / 180));
  const corners = own.map(([x, y]) => [thing.x + cosine * x - sine * y, thing.y + sine * x + cosine * y]);
  return [{ corners, isOpen: polyline !== undefined, isOneWay: isPlatform(thing) }];
}

const moved = (outlines, move) => outlines.map((outline) => ({ ...outline, corners: outline.corners.map(move) }));

function outlinesOfTile(map, value, column, row) {
  const [gid, width, height] = [value % FLIP_DIAGONAL, map.tilewidth, map.tileheight];
  const set = map.tilesets.findLast(({ firstgid }) => firstgid <= gid);
  const tile = set?.tiles?.find(({ id }) => id === gid - set.firstgid) ?? {};
  if (gid === 0 || tile.properties?.find(({ name }) => name === 'collides')?.value === false) return [];
  const things = tile.objectgroup?.objects ?? [object(0, 0, { width, height, type: tile.type })];
  return moved(things.flatMap(outlineOf), ([x, y]) => {
    const [u, v] = value & FLIP_DIAGONAL ? [y / height, x / width] : [x / width, y / height];
    return [(column + (value & FLIP_X ? 1 - u : u)) * width, (row + (value & FLIP_Y ? 1 - v : v)) * height];
  });
}

/** Each `{ corners, isOpen, isOneWay }` in the layers with these names, in pixels. */
export function outlinesOf(map, names, layer = map) {
  let found = [];
  if (layer.layers) {
    const within = names.includes(layer.name) ? layer.layers.map(({ name }) => name) : names;
    found = layer.layers.flatMap((child) => outlinesOf(map, within, child));
  } else if (names.includes(layer.name) && layer.type !== 'imagelayer') {
    found = layer.objects?.flatMap(outlineOf) ?? [];
    for (const { data, x, y, width, height } of layer.objects ? [] : (layer.chunks ?? [layer])) {
      const bytes = typeof data === 'string' && Buffer.from(data, 'base64');
      for (let i = 0; i < width * height; i++) {
        const value = bytes ? bytes.readUInt32LE(4 * i) : data[i];
        found.push(...outlinesOfTile(map, value, x + (i % width), y + Math.floor(i / width)));
      }
    }
  }
  return moved(found, ([x, y]) => [x + (layer.offsetx ?? 0), y + (layer.offsety ?? 0)]);
}
