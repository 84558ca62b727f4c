// The types of vectors and rotations, by dimension. Types only: JSDoc cannot declare an enum.

export type Dimension = 2 | 3;

/** The default of a dimension parameter, for code that serves both. It stands in for either one. */
// biome-ignore lint/suspicious/noExplicitAny: no other type is assignable both ways
export type AnyDimension = any;

// `number` is assignable to a numeric enum, but a literal is only if the enum has it. So this stands for a number whose
// value the compiler does not know.
declare enum Unknown {
  Number = -1,
}

/** An array of that length, or of a length that only the running program knows. */
type Numbers<Length> = ArrayLike<number> & { readonly length: Length | Unknown };

type Vector2Like = readonly [number, number] | Numbers<2> | Readonly<Record<'x' | 'y', number>>;
type Vector3Like = readonly [number, number, number] | Numbers<3> | Readonly<Record<'x' | 'y' | 'z', number>>;
type QuaternionLike =
  readonly [number, number, number, number] | Numbers<4> | Readonly<Record<'x' | 'y' | 'z' | 'w', number>>;

/** Picks a type by dimension. The dimension `number` picks the plain type, which is read as easily as it is written. */
type ByDimension<D, In3D, In2D, Plain> = D extends 3 ? In3D : D extends 2 ? In2D : Plain;

/**
 * An array in 3D and a number in 2D. Each also takes the other's type where the value is unknown, as the plain type may
 * hold the right one. With `[never]`, an array literal is read as a tuple, whose length is known.
 */
type Angular<D, In3D> = ByDimension<
  D,
  In3D | Unknown,
  number | readonly [never] | Numbers<never>,
  ArrayLike<number> | number
>;

/** A vector as an argument: an array, a typed array, or an object such as three.js's `Vector3`. */
export type VectorLike<D = AnyDimension> = ByDimension<D, Vector3Like, Vector2Like, ArrayLike<number>>;

/** A quaternion x, y, z, w of any length in 3D, and an angle in radians in 2D. */
export type RotationLike<D = AnyDimension> = Angular<D, QuaternionLike>;

/** A vector in 3D, and a number in 2D. */
export type AngularVelocityLike<D = AnyDimension> = Angular<D, Vector3Like>;

/** A vector in a result. */
export type Vector<D = AnyDimension> = ByDimension<D, [number, number, number], [number, number], number[]>;
