apiVersion: 1
providers:
  - name: brewhouse
    type: file
    options:
      path: /var/lib/brewhouse
