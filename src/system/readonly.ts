/** Data that a function only reads, so that it also takes a value declared `as const`. */
export type DeepReadonly<T> = T extends object ? { readonly [Key in keyof T]: DeepReadonly<T[Key]> } : T;
