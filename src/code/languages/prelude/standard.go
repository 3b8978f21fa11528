package prelude

// The names with two underscores stand for the operators and loops of the built-in collections.
type slice[T any] struct{}
func (s slice[T]) __index() T
func (s slice[T]) __range() (int, T)
type mapping[K, V any] struct{}
func (m mapping[K, V]) __index() V
func (m mapping[K, V]) __range() (K, V)
type channel[T any] struct{}
func (c channel[T]) __index() T
func (c channel[T]) __range() (T, T)
type iter_Seq[T any] = channel[T]
type iter_Seq2[K, V any] = mapping[K, V]

func slices_Clone[S any](s S) S
func slices_Compact[S any](s S) S
func slices_Concat[S any](s ...S) S
func slices_Delete[S any](s S) S
func slices_DeleteFunc[S any](s S) S
func slices_Insert[S any](s S) S
func slices_Collect[T any](s iter_Seq[T]) []T
func slices_Sorted[T any](s iter_Seq[T]) []T
func slices_SortedFunc[T any](s iter_Seq[T]) []T
func slices_Values[T any](s []T) iter_Seq[T]
func slices_All[S any](s S) S
func slices_Backward[S any](s S) S
func slices_Chunk[S any](s S) iter_Seq[S]
func slices_MaxFunc[T any](s []T) T
func slices_MinFunc[T any](s []T) T
func maps_Clone[M any](m M) M
func maps_All[M any](m M) M
func maps_Keys[K, V any](m map[K]V) iter_Seq[K]
func maps_Values[K, V any](m map[K]V) iter_Seq[V]
func cmp_Or[T any](values ...T) T
func sync_OnceValue[F any](f F) F
func sync_OnceValues[F any](f F) F
func errors_AsType[E any](err error) (E, bool)
type atomic_Pointer[T any] struct{}
func (p atomic_Pointer[T]) Load() T
func (p atomic_Pointer[T]) Swap(other T) T

type error interface { Error() string }
func errors_New(text string) error
func fmt_Errorf(format string, values ...any) error
type fmt_Stringer interface { String() string }
type io_Reader interface { Read(p []byte) (int, error) }
type io_Writer interface { Write(p []byte) (int, error) }
type io_Closer interface { Close() error }
type io_Seeker interface { Seek(offset int64, whence int) (int64, error) }
type io_ReaderAt interface { ReadAt(p []byte, offset int64) (int, error) }
type io_WriterAt interface { WriteAt(p []byte, offset int64) (int, error) }
type io_ReaderFrom interface { ReadFrom(r io_Reader) (int64, error) }
type io_WriterTo interface { WriteTo(w io_Writer) (int64, error) }
type io_ByteReader interface { ReadByte() (byte, error) }
type io_ByteWriter interface { WriteByte(c byte) error }
type io_StringWriter interface { WriteString(s string) (int, error) }
type io_ReadWriter interface { io_Reader; io_Writer }
type io_ReadCloser interface { io_Reader; io_Closer }
type io_WriteCloser interface { io_Writer; io_Closer }
type io_ReadSeeker interface { io_Reader; io_Seeker }
type io_ReadSeekCloser interface { io_Reader; io_Seeker; io_Closer }
type io_ReadWriteCloser interface { io_Reader; io_Writer; io_Closer }
type sort_Interface interface { Len() int; Less(i, j int) bool; Swap(i, j int) }
type heap_Interface interface { sort_Interface; Push(x any); Pop() any }
type sync_Locker interface { Lock(); Unlock() }
type flag_Value interface { String() string; Set(text string) error }
type hash_Hash interface { io_Writer; Sum(b []byte) []byte; Reset(); Size() int; BlockSize() int }
type json_Marshaler interface { MarshalJSON() ([]byte, error) }
type json_Unmarshaler interface { UnmarshalJSON(data []byte) error }
type xml_Marshaler interface { MarshalXML(encoder, start any) error }
type xml_Unmarshaler interface { UnmarshalXML(decoder, start any) error }
type encoding_TextMarshaler interface { MarshalText() ([]byte, error) }
type encoding_TextUnmarshaler interface { UnmarshalText(text []byte) error }
type encoding_BinaryMarshaler interface { MarshalBinary() ([]byte, error) }
type encoding_BinaryUnmarshaler interface { UnmarshalBinary(data []byte) error }
type sql_Scanner interface { Scan(source any) error }
type driver_Valuer interface { Value() (any, error) }
type context_Context interface { Deadline() (any, bool); Done() any; Err() error; Value(key any) any }
type fs_FS interface { Open(name string) (fs_File, error) }
type fs_File interface { io_ReadCloser; Stat() (fs_FileInfo, error) }
type fs_FileInfo interface { Name() string; Size() int64; IsDir() bool; Sys() any }
type os_FileInfo = fs_FileInfo
type net_Addr interface { Network() string; String() string }
type net_Conn interface { io_ReadWriteCloser; LocalAddr() net_Addr; RemoteAddr() net_Addr }
type net_Listener interface { io_Closer; Accept() (net_Conn, error); Addr() net_Addr }
type slog_Handler interface { Enabled(c, level any) bool; Handle(c, record any) error }
type http_Handler interface { ServeHTTP(w http_ResponseWriter, r any) }
type http_ResponseWriter interface { io_Writer; Header() http_Header; WriteHeader(status int) }
type http_RoundTripper interface { RoundTrip(r any) (any, error) }
type http_Flusher interface { Flush() }
type http_Hijacker interface { Hijack() (net_Conn, any, error) }
type http_FileSystem interface { Open(name string) (any, error) }

// These are known to be no interfaces, although their methods have the same names.
type http_Header struct{}
type os_File struct{}
func os_Open(name string) (os_File, error)
func os_OpenFile(name string) (os_File, error)
func os_Create(name string) (os_File, error)
func os_CreateTemp(folder, pattern string) (os_File, error)
func ioutil_TempFile(folder, pattern string) (os_File, error)
type bytes_Buffer struct{}
func bytes_NewBuffer(b []byte) bytes_Buffer
func bytes_NewBufferString(s string) bytes_Buffer
type bufio_Stream struct{}
func bufio_NewReader(r any) bufio_Stream
func bufio_NewWriter(w any) bufio_Stream
func bufio_NewScanner(r any) bufio_Stream
type httptest_ResponseRecorder struct { Body bytes_Buffer }
func httptest_NewRecorder() httptest_ResponseRecorder
