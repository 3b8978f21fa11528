// `each` stands for what a loop takes out.
class std_string {};
template <class T> class std_unique_ptr { T operator->(); T get(); T release(); };
template <class T> class std_shared_ptr { T operator->(); T get(); };
template <class T> class std_weak_ptr { std_shared_ptr<T> lock(); };
template <class T> class std_optional { T operator->(); T value(); };
template <class T> std_unique_ptr<T> std_make_unique(...);
template <class T> std_shared_ptr<T> std_make_shared(...);
template <class T> class std_set { T each(); };
template <class T> class std_list { T each(); T front(); T back(); };
template <class T> class std_vector { T each(); T operator[](int index); T at(int index); T front(); T back(); };
template <class T> class std_deque : std_vector<T> {};
template <class T> class std_array : std_vector<T> {};
template <class A, class B> class std_pair { A first; B second; };
template <class K, class V> class std_map { std_pair<K, V> each(); V operator[](K key); V at(K key); };
template <class K, class V> class std_unordered_map : std_map<K, V> {};
