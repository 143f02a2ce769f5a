"""The parts of Python that only compute."""

from __future__ import annotations

# Each name here yields plain data, and reaches no attribute, module or file by name.
_PURE = {
    "builtins": """abs all any ascii bin bool bytearray bytes callable chr complex dict divmod exit filter
        float format frozenset hash hex id input int isinstance iter len list map max min next object oct ord pow
        print quit range repr reversed round set slice sorted str sum tuple zip enumerate Ellipsis
        NotImplemented ArithmeticError AssertionError AttributeError BaseException BrokenPipeError EOFError
        Exception FileExistsError FileNotFoundError ImportError IndexError IOError IsADirectoryError
        KeyboardInterrupt KeyError LookupError ModuleNotFoundError NameError NotADirectoryError
        NotImplementedError OSError OverflowError PermissionError RecursionError RuntimeError StopIteration
        SystemExit TypeError UnicodeDecodeError UnicodeEncodeError UnicodeError ValueError ZeroDivisionError""",
    "__future__": "annotations",
    "ast": "dump get_docstring get_source_segment iter_child_nodes literal_eval unparse walk",
    "base64": "b16decode b16encode b32decode b32encode b64decode b64encode urlsafe_b64decode urlsafe_b64encode",
    "binascii": "a2b_base64 a2b_hex b2a_base64 b2a_hex crc32 hexlify unhexlify Error",
    "bisect": "bisect bisect_left bisect_right insort",
    "calendar": "day_name isleap month_name monthrange timegm weekday",
    "codecs": "BOM_UTF8",
    "collections": "ChainMap Counter OrderedDict defaultdict deque",
    "colorsys": "hls_to_rgb hsv_to_rgb rgb_to_hls rgb_to_hsv",
    "copy": "copy deepcopy",
    "csv": "DictReader DictWriter QUOTE_ALL QUOTE_MINIMAL QUOTE_NONE field_size_limit reader writer",
    "datetime": "UTC date datetime time timedelta timezone",
    "decimal": "Decimal ROUND_DOWN ROUND_HALF_EVEN ROUND_HALF_UP",
    "difflib": "SequenceMatcher context_diff get_close_matches ndiff unified_diff",
    "fnmatch": "filter fnmatch fnmatchcase translate",
    "fractions": "Fraction",
    "functools": "cmp_to_key partial reduce",
    "glob": "escape",
    "gzip": "compress decompress",
    "hashlib": "blake2b blake2s md5 sha1 sha224 sha256 sha384 sha3_256 sha512",
    "heapq": "heapify heappop heappush nlargest nsmallest",
    "hmac": "compare_digest digest new",
    "html": "escape unescape",
    "importlib": "",
    "importlib.metadata": "PackageNotFoundError requires version",
    "importlib.util": "",
    "io": "BytesIO StringIO",
    "ipaddress": "ip_address ip_interface ip_network",
    "itertools": """accumulate batched chain combinations count cycle dropwhile groupby islice pairwise
        permutations product repeat starmap takewhile zip_longest""",
    "json": "JSONDecodeError JSONDecoder dump dumps load loads",
    "json.decoder": "JSONDecodeError",
    "keyword": "iskeyword kwlist",
    "logging": "CRITICAL DEBUG ERROR INFO WARNING disable",
    "math": """acos asin atan atan2 ceil comb cos degrees dist e exp fabs factorial floor fmod fsum gcd
        hypot inf isclose isfinite isinf isnan isqrt lcm log log10 log2 nan perm pi pow prod radians sin
        sqrt tan tanh tau trunc cbrt copysign cosh erf expm1 log1p modf sinh""",
    "operator": "add itemgetter mul sub",
    "os": "F_OK R_OK W_OK X_OK cpu_count getpid linesep name pathsep sep urandom",
    "os.path": "commonpath commonprefix isabs relpath sep",
    "pathlib": "",
    "platform": "mac_ver machine platform python_implementation python_version release system",
    "plistlib": "dumps load loads",
    "pprint": "pformat pp pprint",
    "py_compile": "PyCompileError",
    "random": "Random choice choices gauss getrandbits randint random randrange sample seed shuffle uniform",
    "re": """A ASCII DOTALL I IGNORECASE M MULTILINE S U UNICODE VERBOSE X compile error escape findall
        finditer fullmatch match search split sub subn""",
    "secrets": "choice token_bytes token_hex token_urlsafe",
    "shlex": "join quote split",
    "shutil": "which",
    "site": "getsitepackages getusersitepackages",
    "statistics": "fmean mean median mode pstdev quantiles stdev variance",
    "string": "ascii_letters ascii_lowercase ascii_uppercase digits hexdigits printable punctuation whitespace",
    "struct": "calcsize error pack unpack unpack_from",
    "sys": """base_prefix byteorder executable exit float_info getdefaultencoding getsizeof maxsize maxunicode platform
        prefix setrecursionlimit stderr stdin stdout version version_info""",
    "sysconfig": "get_path get_paths get_platform get_python_version",
    "textwrap": "dedent fill indent shorten wrap",
    "time": "ctime gmtime localtime mktime monotonic perf_counter sleep strftime strptime time time_ns",
    "tomli": "TOMLDecodeError load loads",
    "tomllib": "TOMLDecodeError load loads",
    "traceback": "format_exc print_exc",
    "typing": "Any Callable Dict Iterable Iterator List Optional Sequence Set Tuple Union",
    "unicodedata": "category combining east_asian_width lookup name normalize",
    "urllib": "",
    "urllib.parse": "parse_qs parse_qsl quote quote_plus unquote unquote_plus urlencode urljoin urlparse urlsplit",
    "uuid": "NAMESPACE_DNS NAMESPACE_URL UUID uuid4 uuid5",
    "warnings": "filterwarnings simplefilter",
    "xml": "",
    "xml.etree": "",
    "xml.etree.ElementTree": "ParseError fromstring tostring",
    "yaml": "YAMLError dump safe_dump safe_dump_all safe_load safe_load_all",
    "zlib": "compress crc32 decompress",
    "zoneinfo": "ZoneInfo",
}
MODULES = frozenset(_PURE) - {"builtins"}
PURE = frozenset(f"{module}.{name}" for module, names in _PURE.items() for name in names.split())
# What these import in turn is too much to list, and is checked where they are used.
IMPORT_MUCH = frozenset({"importlib", "sysconfig", "zoneinfo"})
# These import much that a file of the project's could stand in for, so they count as running its code.
COMPANIONS = frozenset({"asyncio", "dataclasses", "inspect"})
# Fit to be caught or compared with, but not to be called: a SyntaxError prints a line of any file that it names, and a
# node takes any attribute.
_NODES = """AnnAssign Assert Assign AsyncFunctionDef Attribute Await Call ClassDef Constant Dict ExceptHandler Expr For
    FunctionDef If Import ImportFrom List Module Name Raise Return Try Tuple While With AsyncFor AsyncWith AugAssign
    BinOp BoolOp Compare Global IfExp JoinedStr Lambda ListComp Load Pass Set Store Subscript UnaryOp Yield"""
SAFE_LOADERS = frozenset({"yaml.SafeLoader", "yaml.CSafeLoader", "yaml.BaseLoader"})
INERT = SAFE_LOADERS.union(
    {"builtins.SyntaxError", "builtins.IndentationError", *(f"ast.{name}" for name in _NODES.split())}
)

# Safe on everything that the names above can yield. `format` is missing because its fields follow attributes.
ATTRIBUTES = frozenset(
    """capitalize casefold center count decode encode endswith expandtabs find fromhex hex index isalnum
    isalpha isascii isdecimal isdigit isidentifier islower isnumeric isprintable isspace istitle isupper
    join ljust lower lstrip maketrans partition removeprefix removesuffix replace rfind rindex rjust
    rpartition rsplit rstrip split splitlines startswith strip swapcase title translate upper zfill add
    append appendleft clear copy difference discard elements extend from_iterable fromkeys get insert
    intersection isdisjoint issubset issuperset items keys most_common move_to_end pop popitem popleft
    remove reverse rotate setdefault sort subtract symmetric_difference total union update values bit_count
    bit_length denominator from_bytes imag is_integer numerator quantize real to_bytes end findall finditer
    fullmatch group groupdict groups lastgroup lastindex match pattern search span start string sub subn
    buffer close closed encoding flush getvalue isatty name read readline readlines seek tell truncate write
    writelines fieldnames line_num writeheader writerow writerows raw_decode digest hexdigest get_opcodes
    ratio args code colno doc end_lineno errno lineno msg offset pos strerror text __name__ __version__
    returncode stderr stdout
    astimezone combine date day days fromisoformat fromtimestamp hour isoformat isoweekday microsecond
    minute month now second seconds strftime strptime time timestamp today total_seconds tzinfo utc
    utcfromtimestamp utcnow weekday year choice randint random sample shuffle uniform major micro minor
    st_ctime st_mode st_mtime st_size fragment hostname netloc path port query scheme arg attr body
    asname bases col_offset elts keywords kwonlyargs level returns targets decorator_list func id module names value
    attrib findtext iter iterfind itertext tag tail reconfigure tzname utcoffset expand isocalendar
    microseconds fromordinal toordinal timetuple st_atime st_mtime_ns end_col_offset orelse handlers
    broadcast_address is_global is_loopback is_private netmask network_address num_addresses
    overlaps prefixlen""".split()
)

MODULE_FACTS = frozenset("__name__ __qualname__ __module__ __doc__ __file__ __version__ __all__".split())

# What Pydantic, named tuples, signatures and enumerations give to the project's classes.
RECORD_ATTRIBUTES = frozenset(
    """model_dump model_dump_json model_fields model_json_schema model_validate model_validate_json model_copy dict json
    _asdict _fields _replace parameters annotation default description""".split()
)

# Every module that the others import in turn, in any version, or that the interpreter imports to report an error.
IMPORTED = frozenset(module.partition(".")[0] for module in MODULES).union(
    """abc annotationlib array atexit bz2 calendar codecs codeop compression contextlib contextvars copyreg
    ctypes dataclasses dis encodings enum errno fcntl genericpath gettext grp hmac importlib inspect
    ipaddress keyword linecache locale logging lzma msvcrt nt ntpath numbers opcode org posixpath pwd quopri
    reprlib select selectors signal site sitecustomize sre_compile sre_constants sre_parse stat stringprep
    subprocess threading token tokenize traceback types typing usercustomize warnings weakref winreg
    zipimport cython backports_abc apport_python_hook
    plistlib pyexpat""".split()
)
