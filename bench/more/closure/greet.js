function greet(name) {
  var text = 'Hello, ' + name;
  return name ? text : 'Hello';
}
alert(greet('you'));
