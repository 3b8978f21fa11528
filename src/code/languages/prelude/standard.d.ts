type Readonly<T> = T;
type Partial<T> = T;
type Required<T> = T;
type NonNullable<T> = T;
type Pick<T> = T;
type Omit<T> = T;
type Exclude<T> = T;
type ReadonlyArray<T> = Array<T>;
type ReadonlySet<T> = Set<T>;
type ReadonlyMap<K, V> = Map<K, V>;
type PromiseLike<T> = Promise<T>;

// The names with two underscores stand for loops, indexing, `await` and any other member.
declare class Record<K, V> { __index(): V; __member(): V }
declare class Iterable<T> { __item(): T }
declare class AsyncIterable<T> extends Iterable<T> {}
declare class IterableIterator<T> extends Iterable<T> { next(): { value: T } }
declare class AsyncIterableIterator<T> extends IterableIterator<T> {}
declare class Generator<T> extends IterableIterator<T> {}
declare class AsyncGenerator<T> extends IterableIterator<T> {}
declare class String {}
declare class Array<T> extends Iterable<T> {
  __index(): T; at(index: number): T; pop(): T; shift(): T;
  find(test: (item: T) => boolean): T; findLast(test: (item: T) => boolean): T; findIndex(test: (item: T) => boolean): number;
  some(test: (item: T) => boolean): boolean; every(test: (item: T) => boolean): boolean; forEach(visit: (item: T) => void): void;
  filter(test: (item: T) => boolean): T[]; map<U>(convert: (item: T) => U): U[]; flatMap<U>(convert: (item: T) => U[]): U[];
  reduce<U>(add: (sum: any, item: T) => any, start?: any): U; sort(order?: (a: T, b: T) => number): T[]; toSorted(order?: (a: T, b: T) => number): T[];
  slice(): T[]; splice(): T[]; concat(): T[]; reverse(): T[]; join(): string;
  values(): IterableIterator<T>; entries(): IterableIterator<[number, T]>;
  static from<U>(items: Iterable<U>): U[]; static from<U, V>(items: Iterable<U>, convert: (item: U) => V): V[];
}
declare class tuple<T> extends Array<T> {}
declare class Set<T> extends Iterable<T> {
  constructor(items?: Iterable<T>); forEach(visit: (item: T) => void): void; values(): IterableIterator<T>; keys(): IterableIterator<T>;
}
declare class WeakSet<T> extends Set<T> {}
declare class Map<K, V> extends Iterable<[K, V]> {
  get(key: K): V; forEach(visit: (value: V, key: K) => void): void;
  keys(): IterableIterator<K>; values(): IterableIterator<V>; entries(): IterableIterator<[K, V]>;
}
declare class WeakMap<K, V> extends Map<K, V> {}
declare class WeakRef<T> { constructor(target: T); deref(): T }
declare class Promise<T> {
  __awaited(): T; then<U>(next: (value: T) => any): Promise<U>; catch(handle: any): Promise<T>; finally(run: any): Promise<T>;
  static resolve<U>(value: U): Promise<U>;
}
declare class Object {
  static freeze<T>(value: T): T; static keys(value: any): string[]; static create(prototype: any): any; static assign(): any;
  static values<V>(record: Record<any, V>): V[]; static entries<V>(record: Record<any, V>): [string, V][];
}

// What a function gives whose result is written `value is T`.
declare class __Predicate<T> { __shown(): T; }

declare class __Conventional { classList: DOMTokenList; dataset: DOMStringMap }
declare class DOMTokenList {}
declare class DOMStringMap {}
