"""The packages that no rule for a library approves, because their ordinary work is what the policy asks about."""

from __future__ import annotations

from vannevar.commands.engine.task_names import name_words
from vannevar.commands.languages.guesses import names_a_hazard

# As they are imported, in lower case and with `_` for `-`. An npm scope stands for all of its packages.
_BY_PURPOSE = {
    "runs commands or code": """plumbum pexpect ptyprocess invoke fabric delegator sarge envoy executor psutil git
        pygit2 dulwich pip pipx uv setuptools pkg_resources nox tox ansible salt ipython jupyter_client nbclient
        nbconvert papermill cffi cython pyximport numexpr fire ffmpeg pypandoc supervisor libtmux execa shelljs zx dax
        tinyexec concurrently simple_git isomorphic_git nodegit npm pnpm yarn corepack @npmcli pm2 nodemon open opn
        vm2 jiti tsx ts_node koffi ffi ffi_napi fluent_ffmpeg fkill childprocess terrapin open4 sshkit capistrano
        rugged rake thor pry""",
    "makes requests": """requests httpx httpcore httplib2 aiohttp urllib3 pycurl niquests treq wget websocket
        websockets socketio grpc zmq twisted tornado trio anyio gevent eventlet scrapy scapy dns paramiko asyncssh
        pysftp scp netmiko ldap ldap3 fsspec smart_open pooch gdown yt_dlp youtube_dl yfinance axios got ky ofetch
        undici superagent supertest needle phin wretch ws socket.io ssh2 @grpc @apollo faraday httparty excon typhoeus
        patron curb mechanize""",
    "calls a paid or shared service": """openai anthropic litellm cohere mistralai groq ollama replicate langchain
        llama_index huggingface_hub datasets wandb mlflow stripe twilio github gitlab jira atlassian tweepy praw ccxt
        web3 ethers viem ai octokit @octokit @anthropic_ai @openai @langchain @linear @notionhq @sentry @stripe""",
    "drives a cloud": """boto boto3 botocore aioboto3 aiobotocore awscli s3fs gcsfs minio google googleapiclient
        googleapis gspread kubernetes podman pulumi hvac digitalocean cloudflare wrangler vercel netlify heroku modal
        dropbox dockerode fog kubeclient @google @google_cloud @kubernetes @pulumi @vercel @cloudflare""",
    "drives a browser or the desktop": """selenium playwright pyppeteer splinter pyautogui pynput pyperclip keyboard
        mss appkit puppeteer webdriverio cypress electron robotjs clipboardy capybara watir ferrum""",
    "drives a database or a queue": """psycopg psycopg2 asyncpg pg8000 pymysql mysqldb aiomysql mariadb pyodbc pymssql
        oracledb cx_oracle sqlalchemy sqlmodel alembic peewee tortoise databases dataset django pymongo motor
        mongoengine aioredis valkey pymemcache cassandra elasticsearch opensearchpy neo4j snowflake influxdb pyspark
        duckdb aiosqlite apsw chromadb pinecone weaviate pika kombu celery rq pg mysql2 mssql tedious mongoose ioredis
        knex kysely sequelize typeorm drizzle_orm drizzle_kit sqlite3 better_sqlite3 libsql amqplib kafkajs bull bullmq
        @libsql @neondatabase @planetscale @upstash @elastic active_record activerecord rails sequel mongoid sidekiq
        bunny""",
    "sends mail or messages": """yagmail sendgrid mailgun aiosmtplib imapclient exchangelib apprise nodemailer resend
        postmark mailjet pony action_mailer""",
    "deletes or moves files": """send2trash fs path py aiofiles aioshutil rimraf del del_cli trash fs_extra graceful_fs
        fs_jetpack mz cpy ncp replace_in_file tar adm_zip""",
    "reads secrets": """decouple environ environs dynaconf pydantic_settings secretstorage browser_cookie3 pykeepass
        gnupg keytar dotenvx envalid figaro""",
    "unpickles": "dill cloudpickle joblib jsonpickle pickle5 diskcache node_serialize",
}
_LISTED = frozenset(name for names in _BY_PURPOSE.values() for name in names.split())
# One such word in its name tells a package's purpose, as in `node-fetch` or `@aws-sdk/client-s3`.
_TELLING_WORDS = frozenset(
    """http https fetch request requests curl socket ssh sftp ftp smtp imap mail mailer client sdk cli pty run runner
    process aws azure gcp gcloud s3 k8s firebase supabase prisma postgres postgresql pg mysql mongo mongodb redis kafka
    clickhouse sqlite sqlalchemy slack discord telegram langchain playwright puppeteer selenium webdriver env dotenv
    keyring keychain vault secret secrets credentials pickle""".split()
)


def is_barred(package: str) -> bool:
    name = package.lower().replace("-", "_")
    is_listed = name in _LISTED or name.partition("/")[0] in _LISTED
    return is_listed or names_a_hazard(package) or not _TELLING_WORDS.isdisjoint(name_words(package))
