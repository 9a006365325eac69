<!-- Signing in. It ends with "give up" if the user stays signed out. -->
<Model name="login" source="Form">
  <State name="Form">
    <Arc event="right password" to="Code" probability="0.8" cost="2"/>
    <Arc event="wrong password" to="Refused" probability="0.15" cost="2" loss="100"/>
    <Arc event="give up" to="Exit"/>
  </State>
  <State name="Refused">
    <Arc event="try again" to="Form" weight="6"/>
    <Arc event="forgot password" to="Reset" weight="3"/>
    <Arc event="give up" to="Exit"/>
  </State>
  <State name="Reset">
    <Arc event="set new password" to="Form" probability="0.9" cost="10"/>
    <Arc event="give up" to="Exit"/>
  </State>
  <State name="Code">
    <Arc event="right code" to="Exit" probability="0.95"/>
    <Arc event="wrong code" to="Code" loss="100"/>
  </State>
</Model>
