"""The packages that no rule for a library approves, because their ordinary work is what the policy asks about."""

from __future__ import annotations

import re

from vannevar.commands.engine.task_names import name_words
from vannevar.commands.languages.guesses import names_a_hazard

# As they are imported, in lower case and with `_` for `-`. An npm scope stands for all of its packages.
_BY_PURPOSE = {
    "runs commands or code": """plumbum pexpect ptyprocess invoke fabric delegator sarge envoy executor psutil git
        pygit2 dulwich pip pipx uv setuptools pkg_resources nox tox ansible salt ipython jupyter_client nbclient
        nbconvert papermill cffi cython pyximport numexpr fire ffmpeg pypandoc supervisor libtmux execa shelljs zx dax
        tinyexec concurrently simple_git isomorphic_git nodegit npm pnpm yarn corepack @npmcli pm2 nodemon open opn vm2
        jiti tsx ts_node koffi ffi ffi_napi fluent_ffmpeg fkill childprocess terrapin open4 sshkit capistrano rugged
        rake thor pry execnet rpyc xonsh pyinfra ray distributed prefect airflow dagster luigi apscheduler crontab
        virtualenv poetry pdm hatch twine conda pre_commit cookiecutter copier hydra ipykernel nbval asteval simpleeval
        restrictedpython js2py execjs lupa jpype py4j rpy2 clr wexpect win32api win32com wmi dbus systemd daemon
        daemonize shx nano_spawn foreground_child node_gyp nypm pacote degit giget husky lint_staged gh_pages np bumpp
        standard_version changelogen lerna nx turbo @changesets npm_check_updates jscodeshift gulp grunt plop yeoman
        isolated_vm forever shellout mixlib cocaine posix_spawn launchy mini_magick appraisal overcommit fastlane chef
        puppet kamal whenever""",
    "makes requests": """requests httpx httpcore httplib2 aiohttp urllib3 pycurl niquests treq wget websocket websockets
        socketio grpc zmq twisted tornado trio anyio gevent eventlet scrapy scapy dns paramiko asyncssh pysftp scp
        netmiko ldap ldap3 fsspec smart_open pooch gdown yt_dlp youtube_dl yfinance axios got ky ofetch undici
        superagent supertest needle phin wretch ws socket.io ssh2 @grpc @apollo faraday httparty excon typhoeus patron
        curb mechanize geventhttpclient grequests cloudscraper mechanicalsoup newspaper trafilatura feedparser gql zeep
        suds slumber uplink hishel paho pysnmp impacket smbprotocol smb winrm napalm nmap ping ping3 icmplib whois socks
        pyngrok ngrok localtunnel mitmproxy locust thrift gaxios ky_universal wreck popsicle unfetch
        nodejs_file_downloader eventsource soap urql @urql @trpc pusher ably webdav autocannon restclient savon""",
    "calls a paid or shared service": """openai anthropic litellm cohere mistralai groq ollama replicate langchain
        llama_index huggingface_hub datasets wandb mlflow stripe twilio github gitlab jira atlassian tweepy praw ccxt
        web3 ethers viem ai octokit @octokit @anthropic_ai @openai @langchain @linear @notionhq @sentry @stripe
        transformers diffusers sentence_transformers vllm unsloth kaggle kagglehub vertexai fireworks voyageai
        elevenlabs deepl deepgram tavily serpapi firecrawl crewai autogen dspy instructor langgraph langsmith langfuse
        pydantic_ai mcp fastmcp comet_ml clearml neptune dvc sentry datadog ddtrace newrelic posthog mixpanel rollbar
        bugsnag honeybadger pagerduty statsd launchdarkly ldclient notion airtable pyairtable asana trello zendesk zenpy
        hubspot simple_salesforce jsforce shopify paypal braintree plaid razorpay binance alpaca spotipy telethon
        pyrogram aiogram telebot telegraf grammy mastodon atproto algoliasearch meilisearch typesense contentful
        cloudinary auth0 okta ghapi @gitbeaker @actions @huggingface @mistralai @modelcontextprotocol @clerk @sanity
        @shopify @vonage ruby_llm""",
    "drives a cloud": """boto boto3 botocore aioboto3 aiobotocore awscli s3fs gcsfs minio google googleapiclient
        googleapis gspread kubernetes podman pulumi hvac digitalocean cloudflare wrangler vercel netlify heroku modal
        dropbox dockerode fog kubeclient @google @google_cloud @kubernetes @pulumi @vercel @cloudflare awswrangler
        sagemaker cloudpathlib upath adlfs oss2 oci ibm_cloud openstack libcloud linode hcloud databricks terraform
        python_terraform cdktf sst serverless consul etcd etcd3 kazoo kr8s libvirt testcontainers python_on_whales
        @netlify @testcontainers""",
    "drives a browser or the desktop": """selenium playwright pyppeteer splinter pyautogui pynput pyperclip keyboard mss
        appkit puppeteer webdriverio cypress electron robotjs clipboardy capybara watir ferrum undetected_chromedriver
        nodriver drissionpage patchright pywinauto appium applescript nightwatch testcafe lighthouse chrome_launcher
        @wdio @nut_tree cuprite""",
    "drives a database or a queue": """psycopg psycopg2 asyncpg pg8000 pymysql mysqldb aiomysql mariadb pyodbc pymssql
        oracledb cx_oracle sqlalchemy sqlmodel alembic peewee tortoise databases dataset django pymongo motor
        mongoengine aioredis valkey pymemcache cassandra elasticsearch opensearchpy neo4j snowflake influxdb pyspark
        duckdb aiosqlite apsw chromadb pinecone weaviate pika kombu celery rq pg mysql2 mssql tedious mongoose ioredis
        knex kysely sequelize typeorm drizzle_orm drizzle_kit sqlite3 better_sqlite3 libsql amqplib kafkajs bull bullmq
        @libsql @neondatabase @planetscale @upstash @elastic active_record activerecord rails sequel mongoid sidekiq
        bunny piccolo beanie ibis dbt dlt petl connectorx pyiceberg deltalake trino presto pyhive redshift_connector
        bigquery couchbase couchdb arango surrealdb rethinkdb pynamodb qdrant pymilvus lancedb tinydb lmdb plyvel
        memcache pylibmc nats pulsar stomp dramatiq huey arq temporalio yoyo level lowdb nedb keyv nano slonik objection
        bookshelf memcached convex pocketbase appwrite @mikro_orm @electric_sql @temporalio trilogy tiny_tds dalli
        resque""",
    "sends mail or messages": """yagmail sendgrid mailgun aiosmtplib imapclient exchangelib apprise nodemailer resend
        postmark mailjet pony action_mailer emails postmarker mailchimp mandrill brevo pushbullet pushover plyer emailjs
        imapflow""",
    "deletes or moves files": """send2trash fs path py aiofiles aioshutil rimraf del del_cli trash fs_extra graceful_fs
        fs_jetpack mz cpy ncp replace replace_in_file tar adm_zip atomicwrites dirsync patoolib pyunpack py7zr rarfile
        empty_dir empty_trash fse fsx copyfiles cpx cpr rsync rsyncwrapper mkdirp make_dir decompress extract_zip
        premove unzipper compressing minitar""",
    "reads secrets": """decouple environ environs dynaconf pydantic_settings secretstorage browser_cookie3 pykeepass
        gnupg keytar dotenvx envalid figaro netrc msal adal oauthlib authlib oauth2client google_auth_oauthlib
        onepassword bitwarden infisical doppler sops pycookiecheat rookiepy rc nconf convict conf configstore envinfo
        systeminformation @1password""",
    "unpickles": """dill cloudpickle joblib jsonpickle pickle5 diskcache node_serialize sqlitedict zodb hickle
        compress_pickle serialize_to_js""",
}
_LISTED = frozenset(name for names in _BY_PURPOSE.values() for name in names.split())
# One such word in its name tells a package's purpose, as in `node-fetch` or `@aws-sdk/client-s3`.
_TELLING_WORDS = frozenset(
    """http https fetch request requests curl socket ssh sftp ftp smtp imap mail mailer client sdk cli pty run runner
    process aws azure gcp gcloud s3 k8s firebase supabase prisma postgres postgresql pg mysql mongo mongodb redis kafka
    clickhouse sqlite sqlalchemy slack discord telegram langchain playwright puppeteer selenium webdriver env dotenv
    keyring keychain vault secret secrets credentials pickle token password auth api db database orm download downloader
    write move copy cp mv trash""".split()
)
# These tell it even inside a word, as in `ftputil` or `smbclient`.
_TELLING_PARTS = "http|ssh|ftp|smtp|mqtt|amqp|ldap|socket|client|mongo|mysql|postgres|redis|kafka|docker|kube|oauth"
_ALSO_PLAIN_WORDS = frozenset("path py open ai rc conf level nano np mcp".split())  # as in `path-to-regexp`


def is_barred(package: str) -> bool:
    """A plug-in or a fork is barred with the package that it is named after."""
    name, words = package.lower().replace("-", "_"), set(name_words(package))
    is_listed = not _LISTED.isdisjoint({name, name.partition("/")[0], *(words - _ALSO_PLAIN_WORDS)})
    is_telling = not _TELLING_WORDS.isdisjoint(words) or re.search(_TELLING_PARTS, name) is not None
    return is_listed or is_telling or names_a_hazard(package)
