# One image for every service and tool: `docker run IMAGE engine`, `docker run IMAGE doctor`.
# The base needs Python 3.11 or newer, with its venv module.
ARG BASE_IMAGE=docker.io/library/python:3.14-slim

FROM ${BASE_IMAGE} AS build
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
WORKDIR /source
RUN python3 -m venv /opt/brewhouse

# Dependencies come first, so that a change of code reuses their layer.
COPY pyproject.toml constraints.txt ./
RUN python3 -c "import tomllib; project = tomllib.load(open('pyproject.toml', 'rb'))['project']; \
print(*project['dependencies'], *project['optional-dependencies']['s3'], sep='\n')" > needs.txt \
    && /opt/brewhouse/bin/pip install --quiet -c constraints.txt -r needs.txt
COPY . .
RUN /opt/brewhouse/bin/pip install --quiet --no-deps . \
    && /opt/brewhouse/bin/pip uninstall --quiet --yes pip setuptools

FROM ${BASE_IMAGE}
COPY --from=build /opt/brewhouse /opt/brewhouse
ENV PATH=/opt/brewhouse/bin:/usr/local/bin:/usr/bin:/bin PYTHONUNBUFFERED=1 BREWHOUSE_HOST=0.0.0.0
# The commands keep their sign-in here, since this user has no home.
ENV XDG_CONFIG_HOME=/tmp
# A volume that is mounted here gets this owner.
RUN install -d -o 10001 -g 10001 /var/lib/brewhouse
USER 10001:10001
EXPOSE 8080 50051 9100
ENTRYPOINT ["brewhouse"]
