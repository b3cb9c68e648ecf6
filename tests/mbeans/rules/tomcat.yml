lowercaseOutputName: true
lowercaseOutputLabelNames: true
includeObjectNames: ['Catalina:*']
excludeObjectNames: ['Catalina:type=RequestProcessor,*']
rules:
  - pattern: 'Catalina<type=Server><>serverNumber: ([\d.]+)'
    name: tomcat_version_info
    help: The version of Tomcat.
    value: 1
    labels: {Version: '$1'}
  - pattern: 'Catalina<j2eeType=Servlet, WebModule=//[^/]+([^,]*), name=([^,]+).*><>requestCount:'
    name: tomcat_servlet_requests_total
    type: COUNTER
    labels: {context: '$1', servlet: '$2'}
  - pattern: 'Catalina<type=GlobalRequestProcessor, name="(?<connector>.+)"><>(processing|max)Time:'
    name: tomcat_requests_$2_seconds
    valueFactor: 0.001
    labels: {connector: '${connector}'}
  - pattern: 'Catalina<type=ThreadPool, name="(.+)"><>(\w+):'
    attrNameSnakeCase: true
    name: tomcat_threads_$2
    help: The attribute $2 of a connector's threads.
    type: GAUGE
    labels: {connector: '$1'}
  - pattern: 'Catalina<type=Manager, host=(.+), context=(.+)><>(\w+):'
    attrNameSnakeCase: true
    name: tomcat_sessions_$3
    labels: {host: '$1', context: '$2'}
  - pattern: 'Catalina<type=(Connector|Host|Engine)\b.*><>stateName: STARTED'
    name: tomcat_started
    value: 1
  - pattern: 'Catalina<type=WebResourceRoot'
