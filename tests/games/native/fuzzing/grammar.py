"""The forms that random programs are made of, by the type of their value. Two spaces part one form from the next.

    $int        any expression of that type
    $int:x      one that may use the whole number x, which the form binds
    @list       a variable of that type
    {{a|b}}     one of these

A `small` is a whole number that is safe as a count, and `items` is anything that gives whole numbers in a loop.
"""

# Those that end the recursion.
LEAVES = {
    "small": "0  1  2  3  1  2  4  7  -1  -2  SIZE  True  len(row)  n % 4  len(t)",
    "int": "n  m  n  m  0  1  2  3  5  8  -1  -7  16  33  64  100  255  8191  8192  -8193  SIZE  @int  @int  @int",
    "large": """
        2147483647  1073741824  4294967296  9007199254740993  1152921504606846976  2305843009213693951
        -2305843009213693951  2305843009213693950  ~2305843009213693951""",
    "wide": """
        2305843009213693952  9223372036854775807  9223372036854775808  18446744073709551616  -9223372036854775809
        (1 << 125)  (2**125 - 1 + 2**125)  (2**125 + 2**64)  (1 << 100)  $large""",
    "bool": "True  False  n < m  @bool",
    "float": "0.0  -0.0  0.5  1.0  2.5  -1.5  0.1  3.0  1e-07  1e18  2.2e18  1e308  math.inf  n / 4  @float",
    "complex": "1j  complex(n, m)  complex(2)  @complex",
    "char": "'a'  'b'  'x'  'Z'  '1'  ' '  ','  '-'  'é'  '♞'  '😀'",
    "text": """
        t  t  ''  'ab'  'e2e4'  '-12'  '007'  'abcabca'  'abcabcab'  ' a,b ,, c'  'Two Words\\t'  'a♞b'  'naïve'  WORD
        $char  @text  @text""",
    "tuple": "row  row  ()  (1,)  (n, m)  (2, 1, 0)  (3, 1, 2, 1)  (8191, -8192)  (0, 8192)  STEPS[1]  @tuple",
    "list": "[]  [n]  [m, 2, n]  [5, 3, 8, 1, 3]  list(row)  @list  @list  @list",
    "bytes": "b'ab'  bytes(3)  bytes([5, 0, 255])  @bytearray",
    "bytearray": "bytearray(2)  bytearray(b'abc')",
    "deque": "deque()  deque(row)  @deque  @deque",
    "set": "set()  {n, m}  {8, 0, 16, 1}  {1, 9, 17, 33, 2 + 3, -1}  set(row)  set(THINNED)  @set  @set  @set",
    "frozenset": "frozenset()  frozenset(row)  ODDS  @frozenset",
    "dict": "{}  {n: m}  {3: 1, 1: 2, 2: 3}  dict(SQUARES)  @dict  @dict  @dict",
    "counter": "Counter(row)  @counter  @counter",
    "groups": "defaultdict(list)  @groups",
    "bag": "{t, None}  set(t)  set(STEPS)  @bag  @bag",  # a set of any keys
    "table": "{t: v}  dict(NAMES)  @table  @table",  # a dict of any keys and values
    "texts": "t.split()  list(t)  ['ab', 'c', WORD, '']  @texts",
    "pairs": "STEPS  enumerate(row)  SQUARES.items()  [(n, m), (m, n), (n, 0)]",
    "items": "row  row  range(4)  PRIMES  ODDS  THINNED  SQUARES  [n, m]  {16, 8, 0}  @list  @set  @iterator",
    "iterator": "iter(row)  countdown(5)  halves(6)  @iterator  @iterator",
    "function": "abs  ADD_TWO  Card.doubled  checked  int  (lambda x: x % 3)  @function",
    "binary": "max  min  weighed  operator.{{add|sub|mul|and_|or_|xor|eq|ne|floordiv|mod}}  (lambda x, y: x * 2 - y)",
    "colour": "Colour.RED  Colour.BLUE",
    "point": "Point(n, m)  Point(1)  @point",
    "card": "Card(n)  Card(2, 'h', m)  @card",
    "box": "Box(n)  @box  @box",
    "vector": "Vector(n, m)  Vector(0)  Arrow(m)  @vector",
    "shelf": "Shelf(row)  @shelf",
    "record": "Record('ab', [n], (n, m), 1)  @record",
    "key": "n  t  None  row  1  1.0  True  (t, n)  ()  ((), 'a')  Rank.NONE  Mark.CROSS  'x'  $colour",
    "any": "v  v  v  None  $key  @any  @any",
}

FORMS = {
    "small": "$int % 5  $int % 7 - 3  min(len($sized), 9)  $int & 3",
    "int": """
        $int {{+|-|*|&|^|+|-}} $int  $int {{+|-|*|&|^|+|-}} $int  $int | $int  $int {{//|%}} $int  $int {{//|%}} 3
        $int {{<<|>>}} $small  $int {{<<|>>}} {{30|60|61|62|63|64}}  $int ** {{0|1|2|3}}  pow($int, 2)  {{-|~|+}}$int
        $large {{+|-|*|//|%|&|>>}} $int  $large  $wide {{+|-|*|//|%|&|^}} $int  $int {{+|-|//|%|&}} $wide
        $wide {{+|-|*|//|%|&|^}} $wide  $wide {{>>|<<}} $small  {{abs|int|round}}($wide)  -$wide  $bool {{+|*|&}} $int
        $bool {{+|-|<<}} $bool  abs($int)  {{min|max}}($int, $int)  {{min|max}}($int, $int, $int, key=$function)
        {{min|max}}($int, $int, key=$function)  {{min|max}}($items)  {{min|max}}($items, key=$function, default=$int)
        sum($items)  sum($items, $int)  len($sized)  len($sized)  $sequence[$small]  $sequence[{{0|-1|1}}]
        ($int, $int, $int)[$small]  $dict[$int]  SQUARES[$small]  $dict.get($int, $int)  $counter[$int]
        $counter.total()  @dict.pop($int)  @dict.pop($int, $int)  @dict.setdefault($int, $int)  @list.pop()
        @list.pop($small)  @set.pop()  @deque.{{pop|popleft}}()  heapq.heappop(@list)  $sequence.count($int)
        {{$list|$tuple|$deque}}.index($int)  {{$list|$tuple}}.index($int, $small, $small)  next($iterator)
        next($iterator, $int)  next((x for x in $items if $bool:x), $int)  next(x for x in $items)  int($float)
        int($bool)  int(str($int))  int($text)  int($text, {{2|16|36}})  ord($char)  ord($text[0])  round($float)
        $text.{{find|rfind|count|index}}($part)  $text.{{find|index}}($part, $small, $small)
        math.{{floor|ceil}}($float)  {{$int|$wide}}.{{bit_length|bit_count}}()  math.gcd($int, $int)  math.isqrt($int)
        math.factorial($small)  math.comb($small, $small)  math.prod($items)  reduce($binary, $items)
        reduce($binary, $items, $int)  bisect.{{bisect_left|bisect_right|bisect}}(sorted($items), $int)
        $int if $bool else $int  $int {{and|or}} $int  $function($int)  $function($int)  $binary($int, $int)
        $binary(*$tuple[:2])  weighed($int, *$items)  weighed($int, scale=$int)  weighed(*$list, **{'scale': $int})
        fibonacci($small + 9)  (lambda x, y=$int: $int:xy)($int)  cast(int, $int)  $colour.value  Rank.HIGH * $int
        Rank($small) + 0  $point.{{x|y|size}}  $card.{{x|note}}  getattr($card, 'x')  $card.doubled($int)
        $box.{{x|total}}  @box.put($int)  @box.put($int, times=$small)  $vector.{{x|y|LIMIT|weight()}}  abs($vector)
        {{$point|$card|$vector}}.x  NAMES.get($text, 0)  [$key, $key, $key].count($key)  $text.count($part)
        $text.{{count|rfind}}($part, $small, {{None|$small}})  $text.rindex($part)  $range.index($int)  hash($key) % 999
        math.lcm($int, $int)  math.trunc($float)  operator.attrgetter('x')($card)  remembered($small)[0]
        $bytes.{{find|index}}($int)  Random($int).{{randrange($int)|randint(-3, $int)|choice($sequence)}}
        number_of($text)  $record.size + $record.{{cells|place}}[$small]  len(@groups[$small])""",
    "bool": """
        $int {{<|<=|==|!=|>|>=}} $int  $int {{<|<=|==|!=|>|>=}} $int  $int < $int <= $int  $number {{<|==|>=}} $number
        $text {{<|==|!=|>=}} $text  $tuple {{<|<=|==|>}} $tuple  $list {{<|==|!=|>=}} $list  $deque {{<|==}} $deque
        $members {{<|<=|==|>|>=}} $members  $dict == $dict  $table == $table  $any {{==|!=}} $any  $key == $key
        $card {{<|==|>=}} $card  $vector {{<|>|==|!=}} $vector  $point {{<|==}} $tuple  $box == $box
        $any {{is|is not}} {{None|True|@list|Colour.RED}}
        $colour is $colour  $any is $any  $int {{in|not in}} $items
        $int in $items  $key in {{$bag|$table|$table.keys()}}  $any in ($any, $any)  $any in [$any, *$items]
        $key in {$key, $key}  $char in {'a', 'b', 'é'}  $part in $text  $number in range($small, $int % 50, $small)
        not $any  bool({{$any|$sized}})  $bool {{and|or|&|^}} $bool  {{any|all}}($bool:x for x in $items)
        {{any|all}}($items)
        isinstance($any, {{int|bool|float|str|tuple|list|dict|set|frozenset|deque|Counter|Vector|Arrow|Point|Rank}})
        isinstance($any, (str, tuple))  isinstance($any, int | float)  callable(SIZE)
        type($any) {{is|==|is not}} {{int|bool|str|tuple|dict|Point|Vector}}  $complex == {{$complex|$number}}
        $text.{{isdecimal|isnumeric|isspace}}()  $text.startswith($part, $small)  $dict.keys().isdisjoint($items)
        $bytes {{<|==}} {{$bytes|$list}}  math.isinf($float)  operator.{{lt|le|gt|ge|contains}}($list, $list)
        operator.{{not_|truth}}($any)
        $members.{{issubset|issuperset|isdisjoint}}($items)  $text.{{isdigit|isalpha|isalnum|isupper|islower}}()
        $text.{{startswith|endswith}}($part)  $text.{{startswith|endswith}}(($part, $part))""",
    "float": """
        $float {{+|-|*|/|//|%}} $float  $float {{+|-|*|/|//|%}} $number  $int {{+|-|*|/}} $float  $int / $int
        $float ** $small  2 ** -$small / 1  -$float  abs($float)  float($int)  float('{{inf|-inf}}')
        round($float, $small)  math.{{sqrt|exp|log|log2|log10|log1p|tanh|atan|fabs}}($number)
        math.{{log|pow|copysign}}($number, $number)  {{min|max}}($float, $float)  sum([$float, $float, $number])
        statistics.mean($list) * 1.0  $float if $bool else $float  math.{{sin|cos|erf}}($number)  abs($complex)
        math.atan2($number, $number)  math.hypot($int, $small)  math.dist($point, $point)  $complex.{{real|imag}}""",
    "complex": """
        $complex {{+|-|*}} {{$complex|$number}}  $number {{+|-|*}} $complex  $complex / $number  $complex ** $small
        -$complex  $complex.conjugate()  complex($number, $number)""",
    "char": "chr(97 + $small)  chr(ord($char))  $text[$small]  WORD[$small]",
    "part": "$char  $text  $text[$small:$small]  t[1:2]  'ab'  ''",
    "text": """
        $text + $text  $text + $char + $text  $text * $small  $small * $text  $text[$slice]  $text[$slice]  str($any)
        str($int)  str($wide)  repr($key)  bin($int)  format($int, '$spec')  f"{n}{t}{v}"  f"{@int:$spec}|{@text!r}"
        f"{@text:{{>9|*^8|<3|é<10}}}"  f"{@float:{{.2f|+8.1f|07.0f|f}}}"  f"{@int:{n % 9}}{@vector}"  str($colour)
        '%s-%d' % ($any, $int)  '%3s|%-4d|%03d%%' % ($text, $int, $int)  '%s' % $any  '%c%r' % ($char, $text)
        '%d,%d' % $tuple[:2]  '{}:{:>3}'.format($any, $int)  '{1}{0!r}{a}'.format($text, $int, a=$text)
        '{} {}'.format(*$tuple)  $part.join($texts)  ''.join($text:x for x in $items)  ','.join(map(str, $items))
        $text.{{lower|upper|swapcase|capitalize|strip|lstrip|rstrip}}()  $text.{{strip|lstrip|rstrip}}($text)
        $text.{{removeprefix|removesuffix}}($part)  $text.replace($part, $text)  $text.replace($part, $part, $small)
        $text.{{ljust|rjust|zfill}}($small + 5)  $text.{{ljust|rjust}}(9, $char)  str.upper($text)
        $text.{{partition|rpartition}}($part)[$small]  {{min|max}}($text)  max($texts, key=len)  $text {{and|or}} $text
        $text if $bool else $text  name_of($small, $small)  $colour.name  $card.suit  Mark.LONG + $text
        $text.{{title|casefold}}()  $text.center($small + 6, $char)  hex($int)  str({{Rank.HIGH|Mark.LONG}})
        $text.translate(str.maketrans({{'ab', 'b♞', $text|{$char: $text, 'a': None} }}))
        re.sub($regex, {{$text|lambda z: z[0] * 2}}, $text)""",
    "texts": """
        $text.split()  $text.split($part)  $text.split({{None|$part}}, $small)  $text.split(maxsplit=1)  sorted($text)
        sorted($texts, key=str.lower)  [$text, $text]  list(reversed($text))  [c * 2 for c in $text]
        list($text.partition($part))  [a + b for a, b in zip($text, $text)]  [Mark.CROSS, $text]
        $text.rsplit({{None|$part}}, $small)  $text.splitlines()  textwrap.wrap($text, $small)""",
    "tuple": """
        ($int,)  ($int, $int)  ($int, $int, $int)  ($int, $small, $small, $int, $bool)  tuple($items)  tuple($items)
        (*$items, $int)  (*$items, *$items)  $tuple + $tuple  $tuple * $small  $tuple[$slice]  $tuple[$slice]
        row[:$small] + ($int,) + row[$small:]  divmod($int, $int)  $point  @dict.popitem()  max($pairs)
        operator.itemgetter(0, -1)($sequence)  $tuple or $tuple  min($pairs, key=operator.itemgetter(1))""",
    "list": """
        [$int, $int, $int]  list($items)  list($items)  list($items)  [*$items, $int, *$items]  $list + $list
        $list * $small  $list[$slice]  $list[$slice]  $list.copy()  copy.{{copy|deepcopy}}($list)  sorted($items)
        sorted($items, key=$function, reverse=$bool)  [$int:x for x in $items]  [$int:x for x in $items if $bool:x]
        [$int:xy for x in $items for y in $items:x]  [$int:xy for x, y in $pairs]  $list {{and|or}} $list
        heapq.{{nsmallest|nlargest}}($small, $items, key={{None|$function}})  $list[slice($small, $small)]
        [f() for f in [lambda: $int:x for x in $items]]  [f() for f in [lambda x=x: x for x in $items]]
        @groups[$small]  $box.items""",
    "bytes": "{{bytes|bytearray}}(iter($items))  $bytes + $bytes  $bytes * $small  $bytes[$slice]",
    "deque": "deque($items)  $deque.copy()  copy.deepcopy($deque)",
    "set": """
        {$int, $int, $int}  {$int, *$items, $int}  set($items)  set($items)  {$int:x for x in $items}
        {x * {{8|32|-5|1024}} for x in range($small * 6)}  $set {{&|-|^}} $members  $set | $members  $set.copy()
        $set.{{union|intersection|difference|symmetric_difference}}($items)  $set.union($items, $items)
        copy.{{copy|deepcopy}}($set)  neighbours($small)[1] | $set  set.{{union|intersection}}(*[$set, $set])
        $set.{{intersection|difference}}($items, $items)  $dict.keys() {{&|-}} {{$members|$dict.keys()}}
        $dict.keys() | {{$members|$dict.keys()}}  $members {{&|-}} $dict.keys()  $members | $dict.keys()""",
    "frozenset": """
        frozenset($items)  $frozenset {{&|-|^}} $members  $frozenset | $members  $frozenset.copy()
        $frozenset.{{union|intersection|difference|symmetric_difference}}($items)  copy.deepcopy($frozenset)""",
    "dict": """
        {$int: $int, $int: $int}  {**$dict, $int: $int, **$dict}  dict($pairs)  dict($dict)  $dict | $dict
        {$int:x: $int:x for x in $items}  dict.fromkeys($items, $int)  $dict.copy()  copy.{{copy|deepcopy}}($dict)
        dict($counter)  defaultdict({{int|lambda: n}})  defaultdict(int, $dict)""",
    "counter": "Counter($items)  Counter()  $counter.copy()  $counter {{+|-}} $counter  Counter($dict)",
    "groups": "defaultdict(lambda: [$int])  copy.deepcopy($groups)",
    "bag": """
        {$key, $key, $key}  {$key:x for x in $items}  set($pairs)  set($texts)  set($table)  $bag {{&|-|^}} $bag
        $bag | $bag  set(Colour)  {'a', 'bb', 'é', (1, 'c'), None}""",
    "table": """
        {$key: $any, $key: $any}  {$key:x: x for x in $items}  dict(a=$any, b=$any)  dict.fromkeys($bag)
        dict(zip($texts, $items))  Counter($text)  copy.deepcopy($table)  $table | $dict  asdict($card)
        dict($table, a=$any)  Counter(a=$int)""",
    "pairs": """
        zip($items, $items)  zip($items, $items, strict=$bool)  enumerate($items)  enumerate($items, $int)
        $dict.items()  reversed($dict.items())  $counter.most_common()  $counter.most_common($small)  sorted($pairs)
        (($int:x, x) for x in $items)  itertools.pairwise($items)  itertools.product($few, $few)
        itertools.product($few, repeat=2)  itertools.zip_longest($items, $items, fillvalue=$int)
        itertools.{{combinations|permutations|combinations_with_replacement}}($few, 2)  neighbours($small)[0]
        ((x, sum(group)) for x, group in itertools.groupby($items, $function))  zip(*[$tuple, $list])
        ((x, next(group, 0)) for x, group in list(itertools.groupby($items)))""",
    "few": "row[:4]  range($small % 4)  itertools.islice($items, 3)",
    "iterator": """
        iter($items)  ($int:x for x in $items)  ($int:x for x in $items if $bool:x)  (x - y for x, y in $pairs)
        map($function, $items)  map($binary, $items, $items)  filter({{None|$function}}, $items)  reversed($sequence)
        reversed({{$dict|$range}})  countdown($small)  halves($small * 3)  itertools.chain($items, $items)
        itertools.chain.from_iterable($pairs)  itertools.{{takewhile|dropwhile|filterfalse}}($function, $items)
        itertools.compress($items, $items)  itertools.starmap($binary, $pairs)  itertools.accumulate($items)
        itertools.accumulate($items, $binary, initial=$int)  itertools.islice($items, $small)
        itertools.islice($items, $small, {{None|$small}}, {{1|2|3}})  itertools.repeat($int, $small)
        itertools.islice(itertools.{{count($int)|count($int, $int)|cycle($items)|repeat($int)}}, 6)
        map(weighed, $items, $items, $items)  $counter.elements()  helper($int)""",
    "range": "range($small)  $range[$slice]  range($small, $small * 3)  range($small, -3, {{-1|-2|$small}})",
    "items": """
        $list  $tuple  $set  $frozenset  $dict  $dict.{{keys|values}}()  $deque  $range  $range  $iterator  $iterator
        $iterator  $counter  $shelf  $bytes""",
    "sequence": "$list  $tuple  $list  $tuple  $deque  $range  PRIMES  $bytes",
    "members": "$set  $frozenset",
    "sized": "$sequence  $text  $members  $dict  $dict.values()  $bag  $shelf  Colour",
    "number": "$int  $float  $bool",
    "function": """
        (lambda x: $int:x)  (lambda x: $int:x)  adder($int)  partial($binary, $int)  $vector  $list.count
        @box.put  $dict.__getitem__  $set.__contains__  partial(weighed, scale=$int)  operator.neg""",
    "colour": "Colour($small)  $colour.following()  list(Colour)[$small]",
    "point": "Point($int, $int)  Point(y=$int, x=$int)  Point(*$tuple[:2])  $point._replace(y=$int)  -$point",
    "card": """
        Card($int, $text, note=$int)  Card.of($int)  replace($card, x=$int)  {{min|max}}($card, $card)
        sorted(map(Card.of, $items))[0]  copy.copy($card)""",
    "box": "Box($int, $list)  replace($box, x=$int)  copy.{{copy|deepcopy}}($box)",
    "vector": """
        Vector($int, $int)  Arrow($int)  $vector + $vector  $vector * $int  $int * $vector  min($vector, $vector)""",
    "shelf": "Shelf($items)  copy.deepcopy($shelf)",
    "record": "Record(str($text), list($items), tuple($items), len($sized))  copy.copy($record)",
    "key": """
        $int  $wide  $text  $float  $bool  $tuple  $frozenset  $point  $card  $vector  ($key, $key)  ($key,)
        ($char, $small, None)  frozenset($bag)  $complex  bytes($bytes[:])""",
    "any": """
        $key  $key  $list  $set  $dict  $deque  $bag  $table  $texts  $box  $counter  [$any, $any]  ($any, $any)
        list($pairs)  $table.get($key)  $table[$key]  @bag.pop()  $any if $bool else $any  $any {{and|or}} $any
        $number {{+|-|*|//|%}} $number  divmod($number, $number)  copy.{{copy|deepcopy}}($any)  sorted($texts)
        list(zip($items, $text, $items))  list(itertools.{{combinations|permutations}}($few, $small))
        list(itertools.permutations($few))  statistics.mean($list)  neighbours($small)  $shelf[$small]
        $record  $record.name[$small]  $range  kept($key)[0]  kept($key)[1]($int)
        $bytes  statistics.fmean($items)  Random($int).random()
        statistics.median($items)  astuple($card)  remembered($small)  re.{{findall|split}}($regex, $text)
        re.findall($regex, t + WORD)  [(z.span(), z.groups()) for z in re.finditer($regex, $text)]
        (lambda z: z and (z.span(), z.groups()))(re.{{match|search|fullmatch}}($regex, $text))""",
}

# These are no expressions, so they get no brackets.
FRAGMENTS = {
    "slice": "$small:  :$small  $small:$small  :  ::-1  $small:$small:$small  $small::{{2|-1|-2}}  :$small:-1",
    "spec": "d  5  05  +d  <4  *^7  >+6  b  08b  x  0>3",
    "regex": "r'$pieces'  r'$pieces$pieces'  r'$pieces|$pieces'  r'($pieces)$pieces\\1'",
    "pieces": "$atom  $atom$times  $atom$times$atom  $atom$atom$times  ^$atom  $atom$times$",
    "atom": r"""
        a  b  e  .  .  \d  \w  \w  \s  \W  [a-e]  [^a,]  [\d-]  ,  \b  ($pieces)  (?:$pieces|$atom)  (a|ab|)
        (?={{a|\w}})  (?!b)  (?<{{=|!}}a)""",
    "times": "*  +  ?  *?  +?  ??  {2}  {1,2}  {2,}",
    "error": "IndexError  KeyError  ValueError  ZeroDivisionError  StopIteration  Refusal  LookupError  Exception",
    "pattern": """
        None  True  0  1 | 2  'abc'  Colour.RED  int()  str(z)  float() | bool()  []  [z]  (z, 1)  [z, *_]  (_, *z, _)
        Point(z, 0)  Card(x=z)  Vector(y=1) as z  (0, z) | (z, _, _)  [[z, _], *_]  list() | dict()""",
}

# `$block` is a few statements, and `$body` is those of a loop.
STATEMENTS = """
    @int = $int  @int = $int  @int {{+|-|*|//|%|&|^}}= $int  @text = $text  @text += $text  @float {{+|*|/}}= $number
    @bool = $bool  @any = $any  @any = $any  @tuple += $tuple  @list = $list  @set = $set  @function = $function
    @iterator = $iterator  n = m = $int  n, m = m, $int  n, m = $items  n, *@list = $items  *@list, n, m = $items
    (n, m), @text = $tuple[:2], $text  @text, t = $text[:2]  @list[$small], n = n, $int  $any
    @list.append($int)  @list.extend($items)  @list += $items  @list *= $small % 3  @list.insert($small, $int)
    @list.remove($int)  @list.{{reverse|sort|clear}}()  @list.sort(key=$function, reverse=$bool)  @list[$small] = $int
    @list[$small] += $int  @list[$slice] = $items  del @list[$small]  del @list[$small:$small]
    heapq.heappush(@list, $int)  heapq.heapify(@list)  bisect.insort(@list, $int)  @texts.append($text)
    @deque.{{append|appendleft|remove}}($int)  @deque.extend($items)  @deque[$small] = $int  @deque += $items
    @set.{{add|add|discard|remove}}($int)  @set {{&|-|^}}= $members  @set |= $members  @set.clear()
    @set.{{update|intersection_update|difference_update|symmetric_difference_update}}($items)  @frozenset ^= $members
    @bag.{{add|discard}}($key)  @bag.update($pairs)  @bag -= $bag  @dict[$int] = $int  @dict[$small] += $int
    del @dict[$int]  @dict.update({{$dict|$pairs}})  @dict |= $dict  @dict.clear()  @table[$key] = $any
    @table.pop($key, None)  @counter[$small] += $small  @counter.update($sequence)  del @counter[$int]
    @groups[$small].append($int)  @box.x {{=|+=}} $int  @vector.y = $int  @record.cells = list($items)
    @counter.{{update|subtract}}({{$dict|$list}})  @counter {{+|-}}= $counter  @deque.rotate($small)
    @deque.extendleft($items)  @set.{{update|difference_update}}($items, $items)  @table.update($dict, a=$any)
    @bytearray[$small] = $int  @bytearray.append($int)  Random($int).shuffle(@list)
    @list[slice($small)] = $items  bisect.insort_left(@list, $int)  setattr(@box, 'x', $int)
    @set.{{update|difference_update|symmetric_difference_update}}($dict)  @vector += $vector
     @shelf[$small] = $int
    @list = [m := m + x for x in row]  assert $bool  assert $bool, $text""".strip()

COMPOUND_STATEMENTS = [
    "if $bool:\n    $block",
    "if $any:\n    $block\nelif $bool:\n    $block\nelse:\n    $block",
    "if $bool:\n    return $any",
    "if $bool:\n    raise $error($any)",
    "if $bool:\n    unsure = $int\n@int = unsure",
    "for x in $items:\n    $body:x",
    "for x in $items:\n    $body:x",
    "for x in $items:\n    $body:x\nelse:\n    $block",
    "for x, y in $pairs:\n    $body:xy",
    "goal = {{$small|$any}}\nfor at, cell in enumerate({{$tuple|row * 9|(v, 1.0, t, True, 2, None)}}):\n"
    "    if cell == goal:\n        m = at\n        $body",
    "for at, cell in enumerate($tuple * $small):\n    if cell != {{1|2|n}}:\n        continue\n    m += at\n    $body",
    "for @any in {{$bag|$table|$text}}:\n    $body",
    "for x in range($small * 9):\n    @set.add(x * $small * 5)\n    @set.discard($int:x)",
    "for x in range($small * 9):\n    @dict[x * $small] = x\n    @dict.pop($int:x, 0)",
    "for x, y in @dict.items():\n    @dict[{{x|x|y}}] = $int:xy",
    "for x in @list:\n    if len(@list) < 9:\n        @list.append($int:x)",
    "turns = 0\nwhile (turns := turns + 1) < 5 and $bool:\n    $body\nelse:\n    $block",
    "try:\n    $block\nexcept $error:\n    $block",
    "try:\n    $block\nexcept (LookupError, ValueError, ArithmeticError) as error:\n    @int = -1",
    "try:\n    $block\nexcept $error:\n    $block\nexcept Exception:\n    pass\nelse:\n    $block",
    "with suppress($error, $error):\n    $block",
    "@cache\ndef inner(x):\n    return $int:x\n@int = inner($int) + inner($key)",
    "match $any:\n    case $pattern:\n        $block\n    case $pattern if $bool:\n        @any = z",
    "match $int, $any:\n    case (0 | 1), $pattern:\n        $block\n    case x, _ if $bool:x:\n        $block:x",
    "def inner(x):\n    nonlocal n\n    n += $int:x\n    return $int:x\n@function = inner\n$block",
    "def inner(x, y=$int):\n    return inner(x - 1, $int:xy) if 0 < x < 5 else y\n@int = inner($small)",
    "def inner():\n    for x in $items:\n        yield $int:x\n    yield $int\n@iterator = inner()\n$block",
]

# The bodies of a program's own generator, whose parameter is x.
GENERATORS = [
    "for y in range(x % 5):\n    if y != 2:\n        yield x * y",
    "while x % 4:\n    x += 1\n    yield x",
    "for y in PRIMES:\n    if y > x:\n        return\n    yield checked(y + x)",
    "if 0 < x < 6:\n    yield from helper(x - 1)\nyield x",
]

# The values of n, m, t, v and row.
INPUTS = [
    (3, 5, "abc", None, (1, 2, 3)),
    (0, -1, "", 1, ()),
    (7, 2, "e2 e4,x", "abc", (4, 1, 4, 0, 9, 17, 1, 33, 8, 25, 2)),
    (-4, 9, "Abé♞ 12 ab", (0, 1), (8192, -3)),
    (2**61 - 1, 1, "42", True, (5, -(2**61), 7, 7)),
]
